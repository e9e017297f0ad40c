# shellcheck shell=bash
# How a test script, or one of its cases, is skipped. support/skip.h does the same for C.
#
# MILU_TEST_MAY_SKIP, if set, lists the excuses that are accepted, and any other skip fails. The
# excuses are `card`, `samples`, `sanitizers`, `long`, `system` for what another system or an
# emulator cannot run, and `other` for whatever else is missing.

# What ctest takes for a skip. It is not the customary 77, so that a test which exits with 77 by
# itself, and so passes by the list of excuses, fails.
SKIPPED=78

may_skip() {
    [[ ! -v MILU_TEST_MAY_SKIP || " $MILU_TEST_MAY_SKIP " == *" $1 "* ]]
}

# skip_for EXCUSE REASON: ends the case, or the whole script outside one. scripts/test lists the
# lines that start with "skipped".
skip_for() {
    local test=${0##*/}${running_case:+ $running_case}
    may_skip "$1" && echo "skipped $test: $2" && exit $SKIPPED
    echo "$test may not be skipped here: $2" >&2
    exit 1
}

skip() {
    skip_for other "$*"
}

# need COMMAND
need() {
    type -P "$1" >/dev/null || skip "$1 is not installed"
}

need_card() {
    local cards
    cards=$("$MILU" devices --json | jq '[.gpu.devices[] | select(.unusable == null)] | length') || exit 1
    ((cards > 0)) || skip_for card "no card"
}

# skip_if_sanitized REASON
skip_if_sanitized() {
    [[ ${MILU_SANITIZE:-0} == 0 ]] || skip_for sanitizers "$*"
}

# skip_as_long REASON: the case runs with MILU_TEST_FULL=1, and wherever it may not be skipped.
skip_as_long() {
    [[ ${MILU_TEST_FULL:-} ]] || ! may_skip long || skip_for long "$*; set MILU_TEST_FULL=1"
}

# skip_if_runner_skipped FILE...: Python's unittest, go test -v and Octave's test succeed when they
# skip a test, so their reports are searched for it.
skip_if_runner_skipped() {
    local line
    line=$(grep -hE -m 1 '^OK \(.*skipped=|^ *--- SKIP|^-+ skipped test' "$@") || return 0
    skip "$line"
}
