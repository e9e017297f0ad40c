# shellcheck shell=bash
# milu kernel.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# Each kernel gives the same output with these arguments as on one thread.
expect_as_serial() {
    local job
    for job in "reduce --size 100003" "cubes --size 10007" "distance --size 10007 --ref 0.3" \
        "integral --size 1000003" "nbody --size 101 --steps 7"; do
        # shellcheck disable=SC2086
        expect 0 milu kernel $job --print "$@"
        # shellcheck disable=SC2086
        milu kernel $job --print --threads 1 -q | cmp -s - "$out" || fail "not as on one thread"
    done
}

test_threads_change_nothing() {
    expect_as_serial --threads 3
}

test_a_card_changes_nothing() {
    need_card
    expect_as_serial --grid 3 --block 33
    expect 0 milu kernel reduce --size 200003 --grid 1 --block 1 --json
    assert_json '.ok and .grid == 1 and .block == 1 and .seconds.copy_in > 0'
    expect_error 2 "at most 1024 threads" milu kernel cubes --block 1025
}

test_small_outputs() {
    expect 0 milu kernel cubes --size 3 --print
    assert_prints $'1\n9\n35'
    assert_has "$err" "copy out"
    expect 0 milu kernel distance --size 5 --print
    assert_prints $'0.5\n0.25\n0\n0.25\n0.5'
    expect 0 milu kernel distance --size 1 --ref -2 --print --json
    assert_json '.output == [2] and .value == 2'
    expect 0 milu kernel reduce --size 1 --print --json
    assert_json '.output == [.value, .maximum] and .value == .maximum'
}

test_every_kernel_reports_its_stages() {
    for name in reduce cubes distance integral nbody; do
        expect 0 milu kernel "$name" --size 50 --json
        assert_json ".ok and .kernel == \"$name\" and .size == 50 and .device == \"cpu\"
            and (.gb_per_second.kernel // .gflop_per_second) > 0 and (.seconds
            | .allocate >= 0 and .copy_in == 0 and .kernel > 0 and .copy_out == 0 and .compute <= .total)"
    done
    expect 0 milu kernel cubes --size 50
    assert_has "$out" "GB/s"
}

test_integrals() {
    expect 0 milu kernel integral --size 1024 --json
    assert_json '.value == 9.000004291534423828125'
    expect 0 milu kernel integral --size 1 --from 2 --to -1 --json
    assert_json '.value == -7.5'
    expect 0 milu kernel integral --from 4 --to 4 --json
    assert_json '.value == 0'
    expect 0 milu kernel integral --size 1000003 --from -0.7 --to 11 --json
    assert_json '.sum == "00000000000242c481ca3eef5e3146e31985a80000000000"'
}

test_gravity_conserves_energy_and_momentum() {
    expect 0 milu kernel nbody --size 9 --steps 5000 --print --json
    assert_json '.value < 0 and (.energy_drift | fabs | . > 0 and . < 1e-2)
        and ([.output[] | .[3] * .[6]] | add | fabs) < 1e-14
        and all(.output[]; .[0] * .[0] + .[1] * .[1] < 9)'
    expect 0 milu kernel nbody --size 1 --json
    assert_json '.ok and .energy_drift == 0'
}

test_a_long_nbody_run_repeats_only_its_last_step() {
    skip_if_sanitized "too slow under the sanitizers"
    expect 0 milu kernel nbody --size 600 --steps 400 --json
    assert_json '.ok and (.reference | contains("last step"))'
}

test_the_report_draws_the_orbits() {
    expect 0 milu kernel nbody --size 3 --steps 2047 --report orbits.html
    assert_files orbits.html
    assert_has orbits.html "energy drift"
    expect 0 milu kernel nbody --size 3 --steps 9 --report orbits.html --lang zh
    assert_has orbits.html "能量漂移"
    need gnuplot
    assert_equal "$(grep -o '<svg' orbits.html | wc -l)" 2
}

test_a_closed_pipe_ends_the_printing() {
    expect 141 bash -c "set -o pipefail; '$MILU' kernel cubes --size 1m --print | head -n 1"
    assert_prints 1
    assert_empty "$err"
}

test_refusals() {
    expect_error 2 "nbody" milu kernel gravity
    expect_error 2 "--ref is for distance" milu kernel cubes --ref 1
    expect_error 2 "--report is for nbody" milu kernel reduce --report page.html
    expect_error 2 "too large" milu kernel nbody --size 2m
    expect_error 2 "too large" milu kernel reduce --size 2^63
    expect_error 2 "too wide" milu kernel integral --to 1e200
    expect_error 2 "too far" milu kernel distance --ref 1e200
    expect_error 3 "only integral" milu kernel cubes --device opencl
    expect_error 3 "only integral" milu kernel cubes --device gpu:0,0
    expect_error 3 "missing" milu kernel nbody --size 1m --report missing/page.html
    assert_files ""
}

test_arrays_that_do_not_fit_are_refused() {
    skip_if_sanitized "the sanitizers need their address space"
    ulimit -v 1000000
    expect_error 3 "smaller --size" milu kernel cubes --size 1b
}

run_tests
