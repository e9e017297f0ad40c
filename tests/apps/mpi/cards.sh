#!/usr/bin/env bash
# How milu-mpi deals cards. MOCK_MPI is milu-mpi on the cards of mock_cards.c.
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"
MOCK_MPI=$(realpath -- "${MOCK_MPI:-$MILU_MPI-mock}")

# seeing "CARDS OF RANK 0,CARDS OF RANK 1,..." ARGUMENT...
seeing() {
    local cards words=()
    for cards in ${1//,/ }; do
        words+=(: -n 1 env "MOCK_CARDS=$cards" "$MOCK_MPI" "${@:2}")
    done
    : >log
    launch "${words[@]:1}"
}

# assert_tested "CARDS,..." DEVICE "CARD MIB,...": a stress test loads these. It is too short to be sure
# of a round, so it may fail for the lack of one.
assert_tested() {
    seeing "$1" stress --for 0.1s --threads 1 --memory 200MB --device "$2" --json >"$out" 2>"$err" ||
        assert_json 'all(.rank_table[]; .ok or (.problem | contains("no round was completed")))'
    assert_equal "$(sed -n 's/^stress //p' log | sort | paste -sd ,)" "$3"
}

test_stress_tests_cards_that_only_one_rank_sees() {
    assert_tested a,b auto "a 800,b 800"
    assert_json '[.rank_table[].cards] == [[{index: 0, uuid: "00000000-0000-0000-0000-000000000061"}],
        [{index: 0, uuid: "00000000-0000-0000-0000-000000000062"}]]'
}

test_stress_tests_more_cards_than_ranks() {
    assert_tested abc,cba gpu "a 800,b 800,c 800"
    assert_json '[.rank_table[].device] == ["gpu:0,1", "gpu:0"]'
}

test_stress_divides_the_memory_of_shared_cards_only() {
    assert_tested ab,a,a gpu "a 400,a 400,b 800"
}

test_each_rank_takes_its_own_card_when_that_pays() {
    expect 0 seeing a,b,b at 6m --device auto --threads 1 --isa portable --json
    assert_json '[.rank_table[].device[:5]] == ["gpu:0", "gpu:0", "cpu ("]'
}

test_ranks_that_number_the_cards_differently_do_not_collide() {
    expect 0 seeing ab,ba at 722 --device gpu --json
    assert_json '.hex == "e0b4482a48420046" and [.rank_table[].device] == ["gpu:0", "gpu:0"]'
    expect 0 seeing abc,abc,abc at 722 --device gpu:2,1 --json
    assert_json '[.rank_table[].device] == ["gpu:2", "gpu:1", "gpu:2"]'
}

test_a_small_job_does_not_load_the_driver() {
    expect 0 seeing a,b at 722
    assert_empty log
    expect 0 seeing a,b digits 1000
    assert_empty log
}

test_devices_shows_each_rank_its_cards() {
    expect 0 seeing ab,a devices
    grep -q 'rank 0 .*, gpu:1 (.*62)$' "$out" || fail "rank 0 lacks card b"
    grep -q 'rank 1 .*, gpu:0 (.*61)$' "$out" || fail "rank 1 lacks card a"
}

run_tests
