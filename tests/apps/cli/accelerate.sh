# shellcheck shell=bash
# milu accelerate and libmilu-gmp.so, on the hosts of tests/apps/accelerator.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

hosts=${MILU%/*}/tests
library=${MILU%/*}/libmilu-gmp.so
export ASAN_OPTIONS=verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}

without_sanitizers() {
    [[ ${MILU_SANITIZE:-0} == 0 ]] || skip_for sanitizers "$1"
}

# assert_same WAY CONDITION [OPTION]...: the host prints what it does alone, and the JSON satisfies
# the condition.
assert_same() {
    [[ -e alone ]] || "$hosts/gmp_host" "$1" >alone
    expect 0 timeout 120 "$MILU" accelerate --json "${@:3}" -- "$hosts/gmp_host" "$1"
    assert_equal "$(head -n 1 "$err")" "$(<alone)"
    assert_json "$2"
}

took_all='.products > 0 and .handed_back == 0 and .warnings == null'

test_arithmetic() {
    assert_same arithmetic "$took_all" --threads 3
    local by_default
    by_default=$(jq .products "$out")
    assert_same arithmetic "$took_all and .products > $by_default" --threads 1 --threshold 8
}

test_wrapped_products() {
    assert_same wrapped "$took_all and .products == 1200" --threshold 1
    assert_same wrapped "$took_all"
}

test_threads_with_small_stacks_and_another_rounding() {
    assert_same threads "$took_all" --threads 2
}

test_a_thread_with_a_tiny_stack() {
    without_sanitizers "they need more stack"
    assert_same tiny-stack "$took_all" --threshold 100
}

test_forks() {
    without_sanitizers "their allocator can be locked in a child"
    assert_same forks "$took_all and .products > 11" --threads 2
}

test_a_signal_handler_that_jumps() {
    assert_same jumps "$took_all and .products > 21" --threads 3
}

test_short_memory() {
    without_sanitizers "they end the process when they cannot map memory"
    assert_same short-memory '.handed_back > 0 and (.warnings[0] | contains("ulimit -v"))'
}

test_helpers_do_not_keep_the_process() {
    assert_same main-thread-ends "$took_all" --threads 3
}

test_each_caller_keeps_its_own_gmp() {
    without_sanitizers "the library needs theirs"
    expect 0 milu accelerate -- "$hosts/gmp_loader" "$hosts"/libmock_gmp_{a,b,a}.so
    assert_prints "aa 9 bb 9 aa 9 local"
    assert_has "$err" "milu took 3 products"
    assert_has "$err" "GMP 9.9.9 is not a tested version"
    expect 0 readelf -d "$library"
    assert_equal "$(grep NEEDED "$out" | grep -vE 'lib(c|m|dl|pthread)\.so|ld-linux')" ""
    assert_equal "$(nm -D --defined-only "$library" | cut -d ' ' -f 3 | paste -sd ' ')" \
        "__gmpn_mul __gmpn_mul_n __gmpn_mulmod_bnm1 __gmpn_sqr __gmpn_sqrmod_bnm1 milu_gmp_version"
}

test_it_says_what_it_took() {
    without_sanitizers "a shell cannot preload them"
    # shellcheck disable=SC2016 # for the inner shell
    expect 0 milu accelerate --threshold 1 -- sh -c '"$0" wrapped && exec "$0" wrapped' "$hosts/gmp_host"
    assert_has "$err" "milu took 2,400 products from GMP"
    expect 0 milu accelerate --threshold 1m -- "$hosts/gmp_host" wrapped
    assert_has "$err" "nothing was accelerated: no product was long enough"
    expect 0 milu accelerate -q -- "$hosts/gmp_host" wrapped
    assert_empty "$err"
}

test_a_static_gmp() {
    [[ -x $hosts/gmp_host_static ]] || skip_for other "libgmp.a is missing"
    expect 0 milu accelerate -q -- "$hosts/gmp_host_static" wrapped
    assert_has "$err" "nothing was accelerated: no product came through a shared GMP"
}

test_preloaded_by_hand() {
    "$hosts/gmp_host" wrapped >alone
    LD_PRELOAD=$library MILU_GMP_THREADS=many MILU_GMP_TALLY=$PWD/alone expect 0 "$hosts/gmp_host" wrapped
    assert_prints "$(<alone)"
    assert_has "$err" "MILU_GMP_THREADS is ignored"
}

# No machine has this card.
test_a_missing_card() {
    expect_error 3 "" milu accelerate --device gpu:9999 -- true
    expect_error 3 "OpenCL does not multiply" milu accelerate --device opencl -- true
    without_sanitizers "the context that found no card is kept"
    MILU_GMP_DEVICE=gpu:9999 MILU_GMP_THRESHOLD=1 LD_PRELOAD=$library expect 0 "$hosts/gmp_host" wrapped
    assert_prints "$("$hosts/gmp_host" wrapped)"
}

test_the_command_runs_as_it_would_alone() {
    without_sanitizers "a shell cannot preload them"
    expect 7 milu accelerate -- sh -c 'cat; exit 7' <<<"some text"
    assert_prints "some text"
    expect 0 milu accelerate -- printf '%s|' --json -q 'a b' ''
    assert_equal "$(<"$out")" "--json|-q|a b||"
    expect 139 milu accelerate -- sh -c 'ulimit -c 0; kill -SEGV $$'
    expect 125 xargs "$MILU" accelerate -- sh -c 'kill -TERM $$' </dev/null # killed, and no exit
    local state=(grep -E '^Sig(Ign|Blk)' /proc/self/status)
    assert_equal "$(milu accelerate -- "${state[@]}" 2>"$err")" "$("${state[@]}")"
    assert_equal "$(trap '' PIPE INT && milu accelerate -- "${state[@]}" 2>"$err")" "$(trap '' PIPE INT && "${state[@]}")"
    assert_equal "$(milu accelerate -- ls /proc/self/fd 2>"$err")" "$(ls /proc/self/fd)"
    LD_PRELOAD=libm.so.6 expect 0 milu accelerate -- printenv LD_PRELOAD
    assert_prints "$library:libm.so.6"
}

test_signals_are_passed_on() {
    without_sanitizers "a shell cannot preload them"
    start_milu accelerate -- bash -c 'trap "exit 5" TERM; echo $$ >ready; while :; do sleep 0.01; done'
    wait_until test -s ready
    stop_milu TERM 5
    rm ready
    start_milu accelerate -- bash -c 'echo $$ >ready; exec sleep 100'
    wait_until test -s ready
    stop_milu KILL 137
    wait_until test ! -e "/proc/$(<ready)/exe"
}

test_mistakes() {
    expect_error 2 "needs -- COMMAND" milu accelerate
    expect_error 2 "put -- before the command" milu accelerate true --threads 2
    expect_error 127 "cannot start ./absent" milu accelerate -- ./absent
    touch plain
    expect_error 126 "Permission denied" milu accelerate -- ./plain
    mkdir 'a b'
    cp -- "$MILU" 'a b'
    expect_error 3 "libmilu-gmp.so is neither beside milu" 'a b/milu' accelerate -- true
    cp -- "$library" 'a b'
    expect_error 3 "no path with a space" 'a b/milu' accelerate -- true
}

run_tests
