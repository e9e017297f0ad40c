# shellcheck shell=bash
# Keeps Open MPI and MPICH on this machine, and lets them start more ranks than it has cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_odls_base_sigkill_timeout=0
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_osc=^ucx UCX_TLS=self,sm HYDRA_IFACE=lo HWLOC_COMPONENTS=-gl,-opencl,-pci
