# shellcheck shell=bash
# milu stress.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# Sanitizers keep memory of their own.
memory=48MiB
[[ ${MILU_SANITIZE:-0} == 1 ]] && memory=160MiB
small=(--threads 1 --memory "$memory")

test_a_clean_run_passes_within_its_memory() {
    expect 0 command time -f %M -o peak "$MILU" stress --for 2s --threads 2 --memory "$memory" --json
    assert_json '.ok and .faults == 0 and .device == "cpu" and .threads == 2 and .rate > 0
        and .rounds == ([.workers[].rounds] | add) and (.workers | length) == 2
        and all(.workers[]; .ok and .rounds > 0 and .memory_bytes > 0 and .problem == null)
        and .seconds.compute >= 2 and (.interrupted | not)'
    assert_has "$err" "0:00:01  rounds "
    [[ ${MILU_SANITIZE:-0} == 1 ]] || (($(<peak) <= 48 * 1024)) || fail "it held $(<peak) KiB"
}

test_a_fault_fails_although_the_retry_succeeds() {
    expect 1 milu stress --for 1s "${small[@]}" --inject-fault series --json -q
    assert_json '(.ok | not) and .faults == 1 and (.error | test("^core [0-9]+: .*tail check"))'
}

test_the_verdict_names_the_pinned_core() {
    local core
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    expect 1 taskset -c "$core" "$MILU" stress --for 1s "${small[@]}" --inject-fault write
    assert_has "$out" "FAILED: "
    assert_has "$out" "failed its output check"
    assert_has "$err" "milu: core $core: "
}

test_no_round_is_a_failure() {
    expect 1 milu stress --for 0.001s --threads 16 --memory 1GiB --json
    assert_json '(.ok | not) and .faults == 0 and (.error | contains("no round was completed"))'
}

test_an_interrupt_gives_the_verdict_so_far() {
    local wanted='rounds [1-9]' verdict="PASSED so far: "
    [[ ${MILU_SANITIZE:-0} == 1 ]] && wanted=rounds verdict=" so far: " # a round would take long
    start_milu stress --for 30s "${small[@]}"
    wait_until grep -q "$wanted" "$err"
    stop_milu TERM 143
    assert_has "$out" "$verdict"
}

test_time_spent_stopped_does_not_count() {
    start_milu stress --for 3s "${small[@]}" --json
    wait_until grep -q rounds "$err"
    kill -STOP "$pid"
    sleep 2
    stop_milu CONT 0
    assert_json '.seconds | .compute >= 3 and .total - .compute > 1.5'
    assert_equal "$(cut -d ' ' -f 1 "$err" | paste -sd ' ')" "0:00:01 0:00:02 0:00:03"
}

test_refusals() {
    expect_error 2 "--for" milu stress --for 0
    expect_error 3 "raise --memory" milu stress --for 1s --threads 1 --memory 1MiB
    expect 3 milu stress --for 1s --device gpu:99 --json
    assert_json '.ok == false and .rounds == 0'
}

run_tests
