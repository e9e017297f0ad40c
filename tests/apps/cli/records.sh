# shellcheck shell=bash
# --hex-output and --record. The digit counts of the first million are the published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

sha256_of() {
    sha256sum <"$1" | cut -d ' ' -f 1
}

test_one_run_gives_both_bases() {
    expect 0 milu digits 1m -o pi.txt --hex-output hex.txt --json
    assert_md5 pi.txt e87782d11eac8d992faca76ceb940433
    local alone
    alone=$(milu digits 830482 --base 16 -o alone.txt --json)
    cmp hex.txt alone.txt
    assert_json "$alone as \$alone | .hex_output == (\$alone | {digits, last_digits, hash61})"
    expect 0 milu sqrt1000001 5 -o root.txt --hex-output -
    assert_prints 3e8.0020
}

test_hex_digits_take_the_format_and_spill() {
    local cap=(--memory 16Mi)
    [[ ${MILU_SANITIZE:-0} == 0 ]] || cap=()
    expect 0 milu 2m --threads 1 "${cap[@]}" --scratch work --format ycd --block-size 1m -o pi --hex-output hex
    assert_files "hex - 0.ycd hex - 1.ycd pi - 0.ycd pi - 1.ycd work"
    expect 0 milu verify hex*.ycd --json
    assert_json '.ok and .base == 16 and .digits == 1660964'
}

test_outputs_that_cannot_be_are_refused_before_any_work() {
    expect_error 2 "hex already" milu 100 --base 16 --hex-output hex.txt
    local name
    for name in pi.txt ./pi.txt pi.txt.partial; do
        expect_error 2 "--hex-output $name would land on the digits" milu 100 -o pi.txt --hex-output $name
        expect_error 2 "--record pi.txt would land on the digits" milu 100 -o $name --record pi.txt --plan
    done
    expect_error 2 "land on the hex digits" milu 900 --format ycd --block-size 100 -o pi --hex-output hex --record "hex - 7.ycd"
    expect_error 2 "land on the digits" milu 100 --hex-output -
    expect_error 2 "land on the digits" milu 100 --hex-output "$out"
    expect 2 milu 100 --json --hex-output -
    expect_error 2 "uses the name milu.lock" milu 100 --scratch . --record milu.lock
    expect_error 2 "uses the name milu.checkpoint" milu 100 --scratch . --hex-output milu.checkpoint
    expect_error 2 "--record needs a file" milu 100 --record -
    expect_error 3 "missing/hex.txt" milu 100 -o pi.txt --hex-output missing/hex.txt
    expect_error 3 "missing/run.json" milu 100 -o pi.txt --record missing/run.json
    expect 3 milu 100 --plan --record missing/run.json
    assert_files ""
}

test_a_plan_counts_both_files() {
    expect 0 milu 1m --plan -o pi.txt --hex-output hex.txt --record run.json --json
    assert_json '.disk_bytes == 1000002 + 830484'
    assert_files ""
}

test_the_record_is_the_json_of_the_run() {
    expect 0 milu 1m -o pi.txt --hex-output hex.txt --record run.json --json --inject-fault convert
    cmp "$out" run.json
    assert_json ".sha256 == \"$(sha256_of pi.txt)\" and .text_sha256 == .sha256 and .faults == 1
        and .files == [{name: \"pi.txt\", sha256}]
        and .digit_counts == [99959, 99758, 100026, 100229, 100230, 100359, 99548, 99800, 99985, 100106]
        and .hex_output.sha256 == \"$(sha256_of hex.txt)\"
        and .hex_output.digit_counts[15] == $(tr -dc f <hex.txt | wc -c)
        and (.date | fromdate > now - 600) and .machine.cpus > 0 and .arguments[0] == \"1m\""
}

test_the_record_has_the_hash_of_any_output() {
    milu e 1000 -q -o e.txt
    expect 0 milu e 1000 --record run.json
    assert_equal "$(jq -r .sha256 run.json)" "$(sha256_of "$out")"
    expect 0 milu e 1000 --record run.json --json
    assert_json ".sha256 == \"$(sha256_of e.txt)\" and .files == []"
    expect 0 milu e 1000 --record run.json --json --format grouped -o grouped.txt
    assert_json ".sha256 == \"$(sha256_of grouped.txt)\" and .text_sha256 == \"$(sha256_of e.txt)\""
    expect 0 milu e 1000 --record run.json --format ycd --block-size 400 -o e
    jq -r '.files[] | "\(.sha256)  \(.name)"' run.json >sums
    assert_equal "$(sha256sum --check sums | grep -c OK)" 3
}

test_an_interrupted_run_leaves_the_old_record() {
    echo old >run.json
    start_milu 100m --device cpu --threads 1 -o pi.txt --hex-output hex.txt --record run.json
    wait_until test -e run.json.partial
    stop_milu TERM 143
    assert_equal "$(<run.json)" old
    assert_files run.json
}

run_tests
