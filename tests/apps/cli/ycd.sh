# shellcheck shell=bash
# Sets of .ycd blocks, written and read. MILU_YCD_SAMPLES may name a folder that holds the first two
# million decimals as y-cruncher writes them, in two blocks.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

data=$(realpath -- "$(dirname -- "$0")/../../data")
samples=${MILU_YCD_SAMPLES:+$(realpath -- "$MILU_YCD_SAMPLES")}

make_set() {
    milu 2500 -q --format ycd --block-size 1000 -o pi "$@"
}

test_version_1_is_still_read_and_written() {
    expect 0 milu verify "$data"/digits-v1-{1,0}.ycd
    assert_prints "ok: 100 decimal digits are right"
    milu 100 -q --format ycd --block-size 60 -o pi
    cmp "pi - 0.ycd" "$data/digits-v1-0.ycd"
    cmp "pi - 1.ycd" "$data/digits-v1-1.ycd"
    milu 120 -q --format grouped | cmp - "$data/digits-v1-grouped.txt"
}

test_y_crunchers_blocks() {
    [[ $samples ]] || skip_for samples "MILU_YCD_SAMPLES is not set"
    local theirs=("$samples"/*.ycd) block
    expect 0 milu verify "${theirs[1]}" "${theirs[0]}"
    assert_prints "ok: 2,000,000 decimal digits are right"
    milu convert "${theirs[@]}" -q -o pi.txt
    milu 2m -q | cmp - <(cat pi.txt && echo)
    milu 2m -q --format ycd --block-size 1m -o pi
    for block in 0 1; do # all but the last word, whose spare digits are junk
        cmp -n $(($(stat -c %s "pi - $block.ycd") - 8)) "pi - $block.ycd" "${theirs[block]}"
    done
    expect 0 milu verify ./*.ycd
}

test_every_command_crosses_blocks() {
    local base text
    for base in 10 16; do
        make_set --base "$base"
        text=$(milu 2500 -q --base "$base")
        expect 0 milu show "pi - "{2,0,1}.ycd --from 991 --count 1020
        assert_prints "${text:992:1020}"
        expect 0 milu search "${text:1992:20}" ./*.ycd
        assert_prints 1991
        assert_equal "$(milu stats -q ./*.ycd)" "$(milu stats -q - <<<"$text")"
    done
    expect 0 milu show - --from 900 --count 9 < <(cat "pi - 0.ycd")
    assert_prints "${text:901:9}"
    expect_error 2 "2,500 digits" milu show ./*.ycd --from 2501
}

test_faults_in_a_set_are_named() {
    make_set
    expect_error 2 "block 1 is missing" milu verify "pi - "{0,2}.ycd
    expect_error 2 "block 0 is missing" milu search 1 "pi - 1.ycd"
    expect 0 milu show "pi - 1.ycd" --from 1001 --count 5
    assert_prints 38095
    expect_error 2 "block 0 is missing" milu show "pi - 1.ycd" --from 1000
    expect_error 2 "both block 0" milu verify "pi - "{0,0}.ycd
    tail -c +200 "pi - 1.ycd" >headless.ycd
    expect_error 2 "headless.ycd has no .ycd header" milu verify "pi - 0.ycd" headless.ycd
    head -c -1 "pi - 1.ycd" >cut.ycd
    expect_error 2 "cut.ycd is short: block 1 holds 988 of" milu verify "pi - 0.ycd" cut.ycd
    expect_error 2 "is short" milu stats - < <(head -c -1 "pi - 0.ycd")
    LC_ALL=C sed 's/\t3\.14159/\t2.71828/' "pi - 0.ycd" >e.ycd
    expect_error 2 "another constant" milu verify e.ycd
    milu 10 -q --format ycd -o other
    expect_error 2 "block sizes differ" milu verify "other - 0.ycd" "pi - 1.ycd"
}

test_a_changed_word() {
    make_set
    local size
    size=$(stat -c %s "pi - 1.ycd")
    printf '\0\0\0\0\0\0\0\0' | dd of="pi - 1.ycd" bs=1 seek=$((size - 53 * 8)) conv=notrunc status=none
    expect 1 milu verify pi*.ycd --json
    assert_json ".first_wrong == 1001 and .file == \"pi - 1.ycd\" and .offset == $((size - 53 * 8))"
    printf '\377' | dd of="pi - 1.ycd" bs=1 seek=$((size - 9)) conv=notrunc status=none
    expect_error 2 "from position 1,970" milu verify pi*.ycd
}

test_blocks_appear_together_or_not_at_all() {
    expect_error 2 "add -o NAME" milu 10 --format ycd
    expect_error 2 "add --format ycd" milu 10 --block-size 5
    expect_error 2 "raise --block-size" milu 1m --format ycd --block-size 1 -o pi
    mkdir "pi - 2.ycd"
    expect_error 3 "Is a directory" make_set
    rmdir "pi - 2.ycd"
    assert_files ""
    echo stale >"pi - 1.ycd.partial"
    make_set --inject-fault write
    assert_files "pi - 0.ycd pi - 1.ycd pi - 2.ycd"
    expect 0 milu verify ./*.ycd
    expect 0 milu 2500 --format ycd --block-size 1000 -o pi --plan --json
    assert_json ".disk_bytes >= $(cat ./*.ycd | wc -c)"
}

test_blocks_that_y_cruncher_refuses_get_a_warning() {
    local warning="warning: y-cruncher refuses blocks of fewer than 100 digits"
    expect 0 milu 200 -q --format ycd --block-size 99 -o pi --json
    assert_has "$err" "$warning"
    assert_json '.warnings | length == 1'
    expect 0 milu verify ./*.ycd
    expect 0 milu 99 --format ycd -o pi --plan
    assert_has "$err" "$warning"
    expect 0 milu 150 -q --format ycd --block-size 100 -o pi
    assert_empty "$err"
}

run_tests
