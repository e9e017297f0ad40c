#!/usr/bin/env bash
# MPI over TCP, between network namespaces.
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"
# shellcheck source=tests/apps/mpi/namespaces.sh
source "$(dirname -- "$0")/namespaces.sh"

((EUID == 0)) || skip "network namespaces need root"
trap 'hosts_remove; rm -rf -- "$scratch"' EXIT
hosts_create 4 "$scratch" || skip "cannot make network namespaces"

launch() {
    hosts_launch 60 "$@"
}

# TCP, MPI and the rank's digits add to what the engine sends.
test_a_rank_sends_what_its_plan_says() {
    expect 0 ranks 4 digits 10m --threads 1 --plan --json
    local planned before
    planned=$(jq '.rank_table[1].sent_bytes' "$out") before=$(host_sent_bytes 2)
    expect 0 ranks 4 digits 10m -o pi.txt --threads 1 --json
    assert_md5 pi.txt bc3234ae2e3f6ec7737f037b375eabec
    assert_json "($(host_sent_bytes 2) - $before) / $planned | . > 0.9 and . < 1.15"
    assert_json '.rank_table[1].host == "host2" and .faults == 0'
}

test_a_killed_rank_ends_the_job() {
    disturb KILL -n 1 "$MILU_MPI" at 1t : "${traced_rank[@]}" at 1t
    ((code != 0)) || fail "the job succeeded"
    disturb KILL -n 3 "$MILU_MPI" digits 100m : "${traced_rank[@]}" digits 100m
    ((code != 0)) || fail "the job succeeded"
}

run_tests
