# shellcheck shell=bash
# The ranks of a node share its disks, and its memory with their files on tmpfs.
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"
# shellcheck source=tests/support/mock_machine.sh
source "$(dirname -- "$0")/../../support/mock_machine.sh"

test_ranks_and_their_files_fit_together() {
    need_mock_machine
    local plan=(on_mock_machine timeout 60 "$MPIEXEC" --bind-to none -n 2 "$MILU_MPI" digits 1b
        --device cpu --threads 1 --scratch small/work --plan --json)
    local megabytes
    expect 0 "${plan[@]}" </dev/null
    # Enough for one of them.
    megabytes=$(jq '(.memory_bytes + .disk_bytes) / 1e6 | floor' "$out")
    MEMORY=$megabytes expect 3 "${plan[@]}" </dev/null
    assert_has "$err" "or more together"
    assert_has "$err" "available on the machine"
}

test_the_output_takes_its_room_once() {
    need_mock_machine
    local plan=(on_mock_machine timeout 60 "$MPIEXEC" --bind-to none -n 4 "$MILU_MPI" digits 100m
        --device cpu --threads 1 --scratch small/work -o small/pi.txt --plan --json)
    local bytes
    expect 0 "${plan[@]}" </dev/null
    bytes=$(jq '4 * ([.rank_table[].disk_bytes] | max) + 1e8' "$out")
    OPTIONS=size=$((bytes + 1000000)) expect 0 "${plan[@]}" </dev/null
    OPTIONS=size=$((bytes / 2)) expect 3 "${plan[@]}" </dev/null
    assert_has "$err" "with the output, and its disk has"
    assert_has "$err" "free for each"
}

run_tests
