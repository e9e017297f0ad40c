# shellcheck shell=bash
# What milu digits prints. The values are published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

test_stdout_ends_with_a_newline_and_a_file_does_not() {
    expect 0 milu digits 1000 -o pi.txt
    assert_empty "$out"
    assert_md5 pi.txt 02ad9a191d2848e2b11b9dcb26578dc4
    expect 0 milu 1,000
    assert_prints "$(<pi.txt)"
    expect 0 milu 1e3 -o -
    assert_prints "$(<pi.txt)"
}

test_digits_are_truncated() {
    expect 0 milu 1
    assert_prints 3.1
    expect 0 milu 4
    assert_prints 3.1415
}

test_a_million_in_both_bases() {
    expect 0 milu digits 1m -o pi.txt --json
    assert_md5 pi.txt e87782d11eac8d992faca76ceb940433
    assert_json '.hash61 == "404089929205932130" and (.last_digits | endswith("22090106105779458151"))'
    expect 0 milu digits 1m --base 16 -o pi.txt --json
    assert_md5 pi.txt 396bb8bca65243a1aa87fa87d451d6a9
    assert_json '.base == 16 and .hash61 == "498550680832086956"'
}

test_other_constants() {
    expect 0 milu sqrt2 30
    assert_prints 1.414213562373095048801688724209
    expect 0 milu digits 30 --constant zeta3
    assert_prints 1.202056903159594285399738161511
    expect 0 milu sqrt2 16 --base 16
    assert_prints 1.6a09e667f3bcc908
    expect 0 milu pi 4
    assert_prints 3.1415
    expect 0 milu zeta3 1m --inject-fault block --json
    assert_json '.command == "digits" and .constant == "zeta3" and .formula == "zuniga" and .checked
        and .hash61 == "452046854001924539" and .faults == 1 and .failed_check == "block"'
    expect 0 milu sqrt2 1m --scratch work --format ycd -o root --json
    assert_json '.hash61 == "1667497326575606817" and .checked and .peak_disk_bytes > 0'
    head -c 300 "root - 0.ycd" | grep -qa 'FirstDigits:.1\.41421356'
}

test_a_fault_needs_its_phase() {
    expect 2 milu sqrt2 10 --inject-fault block
    assert_has "$err" "sqrt2 has no series"
}

test_json_keys() {
    expect 0 milu digits 1000 --json --threads 3 --isa portable
    assert_json '.command == "digits" and has("version") and .digits == 1000 and .base == 10
        and .constant == "pi" and .formula == "chudnovsky"
        and .device == "cpu" and .threads == 3 and .isa == "portable"
        and .hash61 == "989907357433747996" and (.last_digits | length == 50)
        and .checked and .faults == 0 and .failed_check == null and .resumed == false
        and .peak_memory_bytes > 0 and .peak_gpu_memory_bytes == 0 and .peak_disk_bytes == 0
        and (.seconds | [.series, .divide, .convert, .check, .write] | all(type == "number"))
        and .seconds.total >= .seconds.compute'
    assert_files ""
    expect 2 milu digits 10 --json -o -
}

test_the_summary_goes_to_stderr_unless_quiet() {
    expect 0 milu 1000
    assert_has "$err" "1,000 decimal digits"
    assert_has "$err" ", checked"
    assert_has "$err" series
    assert_lacks "$err" $'\r'
    expect 0 milu 1000 -q
    assert_empty "$err"
}

test_an_unchecked_run_says_so() {
    expect 0 milu 1000 --no-check --json
    assert_json '.checked == false and .hash61 == "989907357433747996"'
    assert_has "$err" "NOT checked"
}

test_an_injected_fault_is_caught_and_redone() {
    milu 20000 -q -o right.txt
    for pair in series:tail divide:residue convert:output write:output; do
        expect 0 milu 20000 --inject-fault "${pair%:*}" -o pi.txt --json
        assert_json ".faults >= 1 and .checked and .failed_check == \"${pair#*:}\""
        assert_has "$err" "the ${pair#*:} check"
        cmp pi.txt right.txt
    done
}

test_a_fault_in_a_pipe_never_passes_for_right() {
    local phase code
    milu 20000 -q >right.txt
    for phase in series divide convert write; do
        milu 20000 --inject-fault "$phase" 2>"$err" | cat >pi.txt
        code=${PIPESTATUS[0]}
        ((code == 1)) || { ((code == 0)) && cmp pi.txt right.txt; } || fail "$phase: exit $code"
    done
}

test_a_terminal_gets_long_results_abbreviated() {
    local digits
    digits=$(milu 10001 -q)
    expect 0 on_terminal 10000 -q
    assert_equal "$(tr -d '\r' <"$out")" "${digits:0:10002}"
    expect 0 on_terminal 10001 -q
    assert_equal "$(tr -d '\r' <"$out" | head -n 2)" "${digits:0:52}"$'\n'"...${digits: -50}"
    assert_has "$out" "-o FILE"
}

test_grouped() {
    expect 0 milu 1003 --format grouped --inject-fault write -o pi.txt
    assert_equal "$(sed -n '1p; 21,$p' pi.txt)" "3.
1857780532 1712268066 1300192787 6611195909 2164201989  :  1,000
380                                                     :  1,003"
    expect 0 on_terminal 1003 --format grouped -q
    tr -d '\r' <"$out" | cmp - pi.txt
}

run_tests
