# shellcheck shell=bash
# milu at. The values are published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

test_sixteen_digits_by_default() {
    expect 0 milu at 1
    assert_prints 243f6a8885a308d3
    expect 0 milu at 13 -q
    assert_prints 08d313198a2e0370
    assert_empty "$err"
}

test_the_longest_count_agrees_with_the_expansion() {
    local digits
    digits=$(milu digits 1255 --base 16 -q)
    expect 0 milu at 1k --count 256
    assert_prints "${digits: -256}"
}

test_json_keys() {
    expect 0 milu at 1e6 --count 10 --threads 3 --json
    assert_json '.command == "at" and .position == 1000000 and .hex == "26c65e52cb"
        and .device == "cpu" and .threads == 3 and .seconds.total >= .seconds.compute'
}

test_limits() {
    expect_error 2 "'0' is too small" milu at 0
    expect_error 2 "'1e15' is too large" milu at 1e15
    expect_error 2 "the most is 256" milu at 1 --count 257
    expect_error 2 "the least is 1" milu at 1 --count 0
}

# Presses Ctrl-C once the bar is on the screen.
interrupt_at_the_bar() {
    {
        wait_until grep -qa ' left' "$out"
        printf '\003'
    } | MILU=$MILU TERM=xterm SHELL=/bin/sh script -qec "exec \"\$MILU\" $*" /dev/null
}

test_a_terminal_gets_a_progress_bar_and_ctrl_c_erases_it() {
    expect 130 interrupt_at_the_bar at 2e9 --threads 1
    grep -qaE '\[[# ]{30}\] +[0-9]+% ' "$out" || fail "no bar"
    assert_has "$out" $'\r\e[Kmilu: interrupted'
}

run_tests
