#!/usr/bin/env bash
# MPI over TCP, between two network namespaces that are joined to each other and to nothing else.
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"

near=milu-$$-near far=milu-$$-far
((EUID == 0)) || skip "network namespaces need root"
ip netns add "$near" || skip "cannot make a network namespace"
trap 'ip netns delete "$near"; ip netns delete "$far"; rm -rf -- "$scratch"' EXIT
ip netns add "$far"
ip -n "$near" link add wire type veth peer name wire netns "$far" || skip "cannot make a veth pair"
ip -n "$near" address add 192.0.2.1/24 dev wire
ip -n "$far" address add 192.0.2.2/24 dev wire
for space in "$near" "$far"; do
    ip -n "$space" link set lo up
    ip -n "$space" link set wire up
done

is_up() {
    [[ $(ip -n "$1" -j link show wire | jq -r '.[0].operstate') == UP ]]
}
wait_until is_up "$near"
wait_until is_up "$far"

# Stands in for ssh. The far side gets a host name of its own, or MPI would use shared memory.
cat >"$scratch/agent" <<END
#!/bin/sh
while [ "\$1" != 192.0.2.2 ]; do shift; done
shift
exec ip netns exec $far unshare --uts sh -c "hostname far; \$*"
END
chmod +x "$scratch/agent"

export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=wire OMPI_MCA_oob_tcp_if_include=wire
export OMPI_MCA_plm_rsh_agent=$scratch/agent PRTE_MCA_plm_ssh_agent=$scratch/agent
export UCX_TLS=self,tcp UCX_NET_DEVICES=wire HYDRA_IFACE=wire
if is_open_mpi; then
    hosts=(--host "192.0.2.1,192.0.2.2")
else
    hosts=(-hosts "192.0.2.1,192.0.2.2" -launcher ssh -launcher-exec "$scratch/agent")
fi

launch() {
    ip netns exec "$near" timeout -k 5 60 "$MPIEXEC" --bind-to none "${hosts[@]}" "$@" </dev/null
}

test_digits_cross_the_wire() {
    expect 0 ranks 2 digits 10m -o pi.txt --threads 1 --json
    assert_md5 pi.txt bc3234ae2e3f6ec7737f037b375eabec
    assert_json '.rank_table[1].host == "far" and .faults == 0'
    (($(ip -n "$near" -j -s link show wire | jq '.[0].stats64.rx.bytes') > 3000000)) ||
        fail "the far sums did not come over the wire"
}

test_a_killed_rank_ends_the_job() {
    disturb KILL -n 1 "$MILU_MPI" at 1t : "${traced_rank[@]}" at 1t
    ((code != 0)) || fail "the job succeeded"
}

run_tests
