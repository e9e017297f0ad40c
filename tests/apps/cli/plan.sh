# shellcheck shell=bash
# The plan, and runs that cannot fit.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

test_a_plan_touches_nothing() {
    expect 0 milu digits 1m --device cpu --plan -o pi.txt --json
    assert_json '.fits and .device == "cpu" and .memory_bytes > 1e6 and .gpu_memory_bytes == 0
        and .disk_bytes == 1000002'
    assert_files ""
    expect 0 milu digits 1m --plan
    grep -qE '^memory +[0-9.]+ MiB$' "$out" || fail "no memory line"
}

test_a_plan_exits_3_where_the_run_would_be_refused() {
    expect 3 milu digits 10t --plan --json
    assert_json '.fits == false and .memory_bytes > 1e12 and has("error")'
    expect 3 milu digits 10t --plan
    grep -qE '^fits +no$' "$out" || fail "the plan was not printed"
    expect 3 milu digits 1000 --plan -o missing/pi.txt --json
    assert_json '.fits == false'
}

test_a_run_that_cannot_fit_is_refused() {
    expect_error 3 "10t digits" milu digits 10t
    expect_error 3 "1b digits" milu digits 1b --memory 64MiB
    expect 3 milu digits 100m --memory 16MiB -o pi.txt
    assert_files ""
}

test_trillions_of_digits_have_a_plan_in_six_gigabytes() {
    expect 3 milu digits 2.7t --device cpu --memory 6GB --scratch work --plan --json
    assert_json '.fits == false and .memory_bytes <= 6e9 and .disk_bytes > 2.7e12
        and .disk_bytes <= 7 * 2.7e12 and .moved_bytes > .disk_bytes'
    assert_has "$err" "its disk has"
    expect_error 3 "even with --scratch" milu digits 1t --device cpu --memory 16Mi --scratch work
    assert_files ""
}

test_ulimit_counts() {
    skip_if_sanitized "ASan needs terabytes of address space"
    ulimit -v 400000
    expect_error 3 "1b digits" milu digits 1b --threads 2
    expect 0 milu 1000 --threads 2
}

test_a_run_stays_within_its_plan() {
    skip_if_sanitized "ASan has memory of its own"
    local planned
    planned=$(milu digits 3m --threads 2 --plan --json | jq .memory_bytes)
    expect 0 milu digits 3m --threads 2 --json
    assert_json ".peak_memory_bytes <= $planned"
}

run_tests
