# shellcheck shell=bash
# Each binding's own tests and example, on the library in the build folder.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

bindings=$(realpath -- "$(dirname -- "$0")/../../bindings")
export PKG_CONFIG_PATH=${MILU%/*} LD_LIBRARY_PATH=${MILU%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# The system's gmpy2 serves only the system's Python, which may not be the first on PATH.
python=python3
if ! python3 -c 'import gmpy2' && /usr/bin/python3 -c 'import gmpy2'; then
    python=/usr/bin/python3
fi 2>/dev/null
export PYTHONPATH=$bindings/python PYTHONDONTWRITEBYTECODE=1

test_python() {
    need python3
    expect 0 python3 "$bindings/python/example.py" 1000
    assert_has "$out" "hash61 989907357433747996"
    assert_md5 pi.txt 02ad9a191d2848e2b11b9dcb26578dc4
    expect 0 "$python" -m unittest discover -s "$bindings/python/tests"
    skip_if_runner_skipped "$err"
}

examples=$bindings/../examples/integers

test_fibonacci_example() {
    local flags
    read -r -a flags < <(pkg-config --cflags --libs milu)
    expect 0 "${CC:-cc}" -Wall -Werror "$examples/fibonacci.c" "${flags[@]}" -lgmp -o fibonacci
    expect 0 ./fibonacci 100
    assert_prints 354224848179261915075
    expect 0 milu accelerate -- ./fibonacci 1000000
    assert_prints "$(./fibonacci 1000000 gmp)"
}

test_batch_gcd_example() {
    "$python" -c 'import gmpy2' || skip "gmpy2 is not installed"
    expect 0 "$python" "$examples/batch_gcd.py" 1001
    assert_equal "$(cut -d ' ' -f 2 "$out" | paste -sd ' ')" "0 1000"
    assert_prints "$("$python" "$examples/batch_gcd.py" 1001 gmpy2 2>/dev/null)"
}

test_pari_example() {
    need gp
    local script=(env DIGITS=50000 gp -fq -s 100M "$examples/ramanujan.gp")
    expect 0 milu accelerate -- "${script[@]}"
    assert_has "$out" 262537412640768743.999999999999250
    assert_prints "$("${script[@]}")"
    assert_has "$err" "milu took"
}

test_go() {
    need go
    # The cache does not notice a change to milu.h or to what pkg-config says.
    export GOCACHE=$PWD/cache GOFLAGS=-buildvcs=false
    cd "$bindings/go" || return
    expect 0 go test -v -vet=off .
    skip_if_runner_skipped "$out"
    expect 0 go run ./example 722 13
    assert_has "$out" "722 e0b4482a48420046"
    assert_has "$out" "13 08d313198a2e0370"
}

octave=(octave-cli --norc --no-history --quiet)

build_mex() {
    need mkoctfile
    cp -- "$bindings"/octave/*.{c,m,tst} .
    local flags
    read -r -a flags < <(pkg-config --cflags --libs milu)
    expect 0 mkoctfile --mex milu.c "${flags[@]}"
}

test_octave() {
    build_mex
    expect 0 "${octave[@]}" --eval \
        "[passed, all] = test ('milu.tst', 'quiet', stdout); exit (all == 0 || passed < all)"
    skip_if_runner_skipped "$out"
    expect 0 "${octave[@]}" milu_example.m
    assert_has "$out" "1000000 26c65e52cb459350"
}

# The call cannot end before its digits are read, so the signal comes in the middle of it. Linux
# offers a signal first to the thread whose id it was sent to.
test_octave_keeps_a_ctrl_c_until_the_call_returns() {
    build_mex
    mkfifo digits
    local which thread
    for which in head tail; do # the main thread, and the newest
        "${octave[@]}" --eval "milu ('write', 'digits', 1e6, 'threads', 2); disp ('went on')" \
            >"$out" 2>"$err" &
        {
            read -r -n 2 _
            thread=$(find "/proc/$!/task" -mindepth 1 -maxdepth 1 -printf '%f\n' | "$which" -n 1)
            kill -INT "$thread"
            assert_equal "$(wc -c)" 1000000
        } <digits
        wait $! || true
        assert_lacks "$out" "went on"
    done
}

run_tests
