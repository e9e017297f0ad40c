# shellcheck shell=bash
# The textbook programs in examples/, against the exact finite sums and as milu lab judges them.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

built=$(dirname -- "$MILU")
examples=$built/midpoint_

# expect_sums LINES COMMAND...
expect_sums() {
    local pair
    for pair in 1:3.2 100:3.14160098692312465 10000:3.14159265442312657; do
        expect 0 "${@:2}" "${pair%:*}"
        assert_equal "$(awk -v exact="${pair#*:}" '($1 - exact) ^ 2 < 1e-26' "$out" | wc -l)" "$1"
    done
    expect 2 "${@:2}" 1e6
}

# expect_right MODEL ROWS [PREFIX]: the lab passes that model's program for each method.
expect_right() {
    local method programs=()
    for method in leibniz midpoint montecarlo; do
        programs+=(--program "$method=${3:-} '$built/${method}_$1' {terms}")
    done
    OCL_ICD_VENDORS=/nonexistent expect 0 milu lab --terms 1,000,001 --threads 3 --repeat 1 \
        --launcher 'false {}' --json "${programs[@]}"
    assert_json "[.rows[] | select(.model == \"program\" and .median_seconds > 0)] | length == $2"
}

test_serial() {
    expect_sums 1 "${examples}serial"
    expect_right serial 3
}

test_openmp() {
    expect_sums 1 env OMP_NUM_THREADS=3 "${examples}openmp"
    expect_right openmp 6 'OMP_NUM_THREADS={workers}'
}

test_mpi_by_both_routes() {
    [[ -x ${examples}mpi ]] || skip "built without MPI"
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo HYDRA_IFACE=lo
    expect_sums 2 "${MPIEXEC:-mpiexec}" -n 3 "${examples}mpi"
    skip_if_sanitized "the examples are built without them"
    expect_right mpi 6 "${MPIEXEC:-mpiexec} -n {workers}"
}

test_cuda() {
    skip_if_sanitized "the sanitizers cannot see into a kernel"
    [[ -x ${examples}cuda ]] || skip "built without CUDA"
    need_card
    expect_sums 1 "${examples}cuda"
    expect_right cuda 3
}

run_tests
