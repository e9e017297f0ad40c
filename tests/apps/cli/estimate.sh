# shellcheck shell=bash
# milu estimate.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# expect_value METHOD TERMS EXACT
expect_value() {
    expect 0 milu estimate "$1" --terms "$2" --json
    assert_json "(.value - $3 | fabs) < 1e-15"
}

# The format of `sum`, which stored task lines and checkpoints rely on. Arguments choose the device.
expect_pinned_sums() {
    local method sum
    while read -r method sum; do
        expect 0 milu estimate "$method" --terms 1000003 --json "$@"
        assert_json ".sum == \"$sum\""
    done <<'END'
leibniz    0000000000000000c90fded3de7dd79dabce0f8000000000
midpoint   00000000000bfbf88503fa888edc00000000000000000000
trapezoid  00000000000bfbf88503f97c1f7428000000000000000000
montecarlo 00000000000bf83f00000000000000000000000000000000
halton     00000000000bfbef00000000000000000000000000000000
END
}

test_values_are_the_exact_finite_sums() {
    expect_value leibniz 1 4
    expect_value leibniz 9,999 3.14169266359054326
    expect_value leibniz 999,999 3.14159365359079324
    expect_value midpoint 100 3.14160098692312465
    expect_value midpoint 10,000 3.14159265442312657
    expect_value trapezoid 50,000 3.14159265352312657
    expect_value halton 100 3.2
    expect_value halton 1,000 3.148
    expect_value halton 16,000 3.1425
}

test_values_past_the_range_of_an_int() {
    skip_if_sanitized "too slow under the sanitizers"
    expect_value leibniz 1,607,702,096 3.14159265296778746
    expect_value leibniz 1e10 3.14159265348979324
}

test_sums_are_pinned() {
    expect_pinned_sums --threads 1 --isa portable
    expect_pinned_sums --threads 3
}

test_sums_are_the_same_on_a_card() {
    need_card
    expect_pinned_sums --device gpu:0,0 --grid 10 --block 33
    assert_json '.device == "gpu" and .grid == 10 and .block == 33'
    expect_error 2 "at most 1024 threads" milu estimate midpoint --block 1025
    expect 0 milu estimate midpoint --terms 1e12 --json
    assert_json '.device == "gpu" and (.value - 3.14159265358979324 | fabs) < 1e-15'
}

test_errors_follow_the_theory() {
    for method in leibniz midpoint trapezoid; do
        expect 0 milu estimate "$method" --terms 3000 --json
        assert_json "(.error / .expected_error - 1 | fabs) < 1e-5 and .method == \"$method\"
            and .terms == 3000 and .terms_per_second > 0 and .seconds.kernel <= .seconds.total"
    done
}

test_text_and_summary() {
    expect 0 milu estimate montecarlo --terms 1000 --seed 18446744073709551615
    for line in "value  " "error  " "expected error" "95% interval" "sum  "; do
        assert_has "$out" "$line"
    done
    assert_has "$err" "kernel"
    assert_has "$err" "terms/s"
}

test_the_seed_matters() {
    expect 0 milu estimate montecarlo --terms 1000003 --seed 2^32 --json
    assert_json '.seed == "4294967296" and .hits != 784447 and .interval.low < .value'
}

test_a_small_job_does_not_load_the_driver() {
    expect 0 env LD_DEBUG=files "$MILU" estimate midpoint --terms 1m --json
    assert_json '.device == "cpu"'
    assert_has "$err" libc.so
    assert_lacks "$err" libcuda
    assert_lacks "$err" libOpenCL
}

test_a_long_job_can_be_interrupted() {
    expect 124 timeout -s INT 0.5 "$MILU" estimate halton --terms 1e15
    assert_has "$err" interrupted
}

test_polygons_of_archimedes_and_zu_chongzhi() {
    expect 0 milu estimate polygon --doublings 12 --json
    assert_json '.sides == "24576" and .proved_decimals == 7
        and (.lower | startswith("3.1415926450336908")) and (.upper | startswith("3.1415926707019980"))
        and (.table[0].lower | test("^3\\.0+$")) and .table[4].sides == "96"
        and (.table[4].lower | startswith("3.1410319508905096"))
        and (.table[4].upper | startswith("3.1427145996453682"))'
    expect 0 milu estimate polygon --doublings 4
    assert_has "$out" Archimedes
    assert_lacks "$out" "Zu Chongzhi"
}

test_polygons_enclose_pi_at_any_precision() {
    local pi
    pi=$(milu digits 2000 -q)
    for doublings in 0 1 25 26 31 1266 3000; do
        expect 0 milu estimate polygon --doublings "$doublings" --json
        assert_json "all(., .table[]; .lower < \"$pi\" and \"$pi\" < .upper)
            and .proved_decimals > 0.602 * $doublings - 7"
    done
}

test_refusals() {
    expect_error 2 "10^15" milu estimate leibniz --terms 1000000000000001
    expect_error 2 "too small" milu estimate leibniz --terms 0
    expect_error 2 "midpoint" milu estimate simpson
    expect_error 2 "--seed" milu estimate halton --seed 1
    expect_error 2 "--doublings" milu estimate midpoint --doublings 3
    expect_error 2 "--doublings" milu estimate polygon --terms 3
    expect_error 2 "the most is 100000" milu estimate polygon --doublings 100001
    expect_error 3 "one CPU thread" milu estimate polygon --device gpu
    expect_error 3 "" milu estimate midpoint --device gpu:999
    expect_error 3 "OpenCL" env OCL_ICD_VENDORS="$PWD" "$MILU" estimate midpoint --device opencl
}

run_tests
