# shellcheck shell=bash
# milu stress.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# Sanitizers keep memory of their own.
memory=48MiB
[[ ${MILU_SANITIZE:-0} == 1 ]] && memory=160MiB
small=(--threads 1 --memory "$memory")

test_a_clean_run_passes_within_its_memory() {
    expect 0 command time -f %M -o peak "$MILU" stress --for 2s --threads 2 --memory "$memory" \
        --stop-on-error --min-rate 1k --json
    assert_json '.ok and .faults == 0 and .device == "cpu" and .threads == 2 and .rate > 0
        and .rounds == ([.workers[].rounds] | add) and (.workers | length) == 2
        and all(.workers[]; .ok and .rounds > 0 and .memory_bytes > 0 and .problem == null)
        and .seconds.compute >= 2 and (.interrupted or .stopped_on_error or .too_slow | not)
        and .first_fault_seconds == null and .min_rate == 1000 and .rate_unit == "product digits"
        and (.date | fromdate | . > now - 600) and .machine.cpus > 0'
    assert_equal "$(jq -r .machine.host "$out")" "$(hostname)"
    assert_has "$err" "0:00:01  rounds "
    assert_has "$err" " product digits/s"
    [[ ${MILU_SANITIZE:-0} == 1 ]] || (($(<peak) <= 48 * 1024)) || fail "it held $(<peak) KiB"
}

test_a_fault_fails_although_the_retry_succeeds() {
    expect 1 milu stress --for 1s "${small[@]}" --inject-fault series --json -q
    assert_json '(.ok | not) and .faults == 1 and (.error | test("^core [0-9]+: .*tail check"))
        and .seconds.compute >= 1 and .first_fault_seconds > 0
        and .first_fault_seconds == .workers[0].first_fault_seconds'
}

test_stop_on_error_ends_the_test_and_blames_one_core() {
    local stress=(stress --for 1h30m --threads 2 --memory "$memory" --inject-fault series)
    expect 1 timeout 60 "$MILU" "${stress[@]}" --stop-on-error --min-rate 1t --json
    assert_json '.stopped_on_error and (.ok or .interrupted or .too_slow | not) and .faults == 1
        and [.workers[].ok] == [false, true] and .workers[1].first_fault_seconds == null
        and .first_fault_seconds < .seconds.total'
}

test_a_slow_machine_fails() {
    skip_if_sanitized "a round would take long"
    expect 1 milu stress --for 1s "${small[@]}" --min-rate 1t --json
    assert_json '.too_slow and (.ok | not) and .faults == 0 and .workers[0].ok
        and (.error | contains("below --min-rate 1,000,000,000,000"))
        and (.error | capture("rate of (?<n>[0-9,]+)").n | gsub(","; "") | tonumber) == (.rate | floor)'
}

test_the_verdict_names_the_pinned_core() {
    local core
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    expect 1 taskset -c "$core" "$MILU" stress --for 1s "${small[@]}" --inject-fault write
    assert_has "$out" "FAILED: "
    assert_has "$out" "failed its output check"
    assert_has "$out" ", first fault after "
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
    expect_error 2 "1h30m" milu stress --for 1h30
    expect_error 2 "--min-rate: '0'" milu stress --min-rate 0
    expect_error 3 "raise --memory" milu stress --for 1s --threads 1 --memory 1MiB
    expect 3 milu stress --for 1s --device gpu:99 --json
    assert_json '.ok == false and .rounds == 0'
}

run_tests
