# shellcheck shell=bash
# bench/compare, with milu itself standing in as the peer, and bench/scaling.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

compare=$(realpath -- "$(dirname -- "$0")/../../../bench/compare")
export MILU

test_peers_that_agree_get_a_ratio() {
    cp "$MILU" "a peer"
    expect 0 "$compare" --digits 1k --repeat 2 "a peer" "'./a peer' {digits} -o {output}"
    grep -qE '^ +1000 +a peer +[0-9.]+ +[0-9.]+ +[0-9]+$' "$out" || fail "no row for the peer"
    assert_has "$out" "All outputs agree"
}

test_the_peer_on_gmp_agrees() {
    need "${CC:-cc}"
    expect 0 "$compare" --digits 1,300k --repeat 1 --threads 2 "${compare%/*}/peers/gmp_pi.c"
    assert_has "$out" "All outputs agree"
}

test_another_constant_is_compared_to_its_last_digit() {
    expect 0 "$compare" --constant sqrt1000 --digits 4 --repeat 1 "'$MILU' {constant} {digits}"
    expect 1 "$compare" --constant sqrt1000 --digits 4 'echo 31.6228 # {digits}'
}

test_a_wrong_short_or_failing_peer_is_caught() {
    expect 1 "$compare" --digits 4 'echo 3.1416 # {digits}'
    assert_has "$err" disagree
    expect 1 "$compare" --digits 4 'printf 3.141 # {digits}'
    expect 3 "$compare" --digits 4 'false {digits}'
    expect_error 2 "not a program" "$compare" missing
}

test_scaling_times_threads_and_sizes() {
    expect 0 "${compare%/*}/scaling" threads 1k 2
    grep -qE '^efficiency: [0-9]+%$' "$out" || fail "no efficiency"
    expect 0 "${compare%/*}/scaling" sizes 1000 1060
    grep -qE '^1050 [0-9.]+ [-+][0-9]+$' "$out" || fail "no row for the second size"
}

run_tests
