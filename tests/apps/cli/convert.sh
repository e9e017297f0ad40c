# shellcheck shell=bash
# convert, and the hashes by which a copy is checked. The hashes and checksums are published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

million=$scratch/million.txt
milu 1m -q -o "$million"
text=$(head -c 1002 "$million")
million_hash=404089929205932130
thousand_hash=989907357433747996

test_there_and_back() {
    expect 0 milu convert "$million" -o pi.ycd --json
    assert_json ".digits == 1000000 and .hash61 == \"$million_hash\" and .read_back
        and .format == \"text\" and .output_format == \"ycd\" and .output == \"pi.ycd\"
        and .warnings == [] and .seconds.total > 0"
    expect 0 milu convert pi.ycd -o pi.txt
    assert_has "$err" "hash61 $million_hash, confirmed"
    assert_md5 pi.txt e87782d11eac8d992faca76ceb940433
    assert_files "pi.txt pi.ycd"
}

test_every_format_gives_every_other_as_digits_writes_it() {
    local kind from to flags
    for kind in "2500 pi 10" "777 pi 16" "1 pi 10" "1000 sqrt1000001 16" "120 log2 10" "60 sqrt49 10"; do
        read -r -a flags <<<"$kind"
        for to in text grouped ycd; do
            mkdir "$to"
            write_as "$to" "$to/x" digits "${flags[0]}" --constant "${flags[1]}" --base "${flags[2]}"
        done
        for from in text grouped ycd; do
            for to in text grouped ycd; do
                mkdir copy
                write_as "$to" copy/x convert "$from"/* --constant "${flags[1]}"
                diff -r "$to" copy || fail "$kind, from $from to $to"
                rm -r copy
            done
        done
        rm -r text grouped ycd
    done
}

# write_as FORMAT NAME ARGUMENT...
write_as() {
    local blocks=()
    [[ $1 != ycd ]] || blocks=(--block-size 1000)
    expect 0 milu "${@:3}" --format "$1" -o "$2" "${blocks[@]}"
}

test_a_published_layout_through_pipes() {
    expect 0 milu convert - -o - < <(
        printf 'Pi to 1000 places\r\n\r\n3.\r\n'
        fold -w 50 <<<"${text:2}" | sed 's/.\{10\}/& /g; s/$/\r/'
        echo "From example.org, 1997"
    )
    assert_prints "$text"
    assert_has "$err" footer
    expect 0 milu convert - -o pi.ycd <<<"${text:2}"
    expect 0 milu convert - -o - < <(cat pi.ycd)
    assert_prints "$text"
}

test_names() {
    expect 0 milu convert - -q -o a.YCD --format ycd <<<"$text"
    assert_empty "$err"
    expect 0 milu convert a.YCD -q -o b.ycd --block-size 400
    assert_empty "$err"
    expect 0 milu convert a.YCD -q -o b.ycd --block-size 500
    assert_has "$err" "warning: block 2 of an older set"
    expect 0 milu convert a.YCD -q -o c.ycd --format text
    assert_has "$err" "warning: the name ends in .ycd, but the file is plain text"
    expect 0 milu convert a.YCD -o d.gz --json
    assert_json '.warnings | length == 1 and (.[0] | contains("gzip"))'
    assert_files "a.YCD b - 0.ycd b - 1.ycd b - 2.ycd c.ycd d.gz"
}

test_usage() {
    expect_error 2 "add -o OUT" milu convert "$million" pi.ycd
    expect_error 2 "add --format ycd" milu convert "$million" -o pi --block-size 1k
    expect_error 2 "add -o NAME" milu convert "$million" -o - --format ycd
    expect 2 milu convert "$million" -o - --json
    assert_has "$err" "give -o a file"
    expect_error 2 "raise --block-size to 10" milu convert "$million" -o pi.ycd --block-size 9
    expect_error 2 "drop --base 16" milu convert "$million" -o pi.txt --base 16
    expect_error 3 "No such file" milu convert "$million" -o missing/pi.txt
    ulimit -f 100
    expect_error 3 "ulimit -f" milu convert "$million" -o pi.txt
    assert_files ""
}

# shellcheck disable=SC2094 # which is the mistake that is tested
append_to_itself() {
    milu convert "$1" -o - >>"$1"
}

# shellcheck disable=SC2094
test_the_input_is_never_replaced() {
    milu 2500 -q --format ycd --block-size 1000 -o pi
    echo "$text" | tee new.partial "set - 1.ycd.partial" >pi.txt
    ln -s pi.txt link
    local before
    before=$(md5sum ./*)
    expect_error 2 "would replace the digits in pi.txt" milu convert pi.txt -o ./pi.txt
    expect_error 2 "would replace the digits in pi.txt" milu convert pi.txt -o link
    expect_error 2 "would replace the digits in standard input" milu convert - -o pi.txt <pi.txt
    expect_error 2 "would replace" append_to_itself pi.txt
    expect_error 2 "would replace the digits in new.partial" milu convert new.partial -o new
    expect_error 2 "would replace" milu convert set*.partial -o set.ycd --block-size 500
    expect_error 2 "would replace" milu convert pi*.ycd -o pi --format ycd --block-size 500
    expect_error 2 "would replace" milu convert pi*.ycd -o "pi - 2.ycd"
    assert_equal "$(md5sum ./*)" "$before"
}

# refused TEXT ARGUMENT...: nothing goes to a pipe, and an older file stays.
refused() {
    echo old >old.txt
    expect_error 2 "$1" milu convert "${@:2}" -o -
    expect_error 2 "$1" milu convert "${@:2}" -o old.txt
    expect_error 2 "$1" milu convert "${@:2}" -o new.ycd --block-size 500
    assert_equal "$(<old.txt) $(find . -name 'new*' -o -name '*.partial')" "old "
}

test_bad_text_is_refused() {
    sed 's/./#/900000' "$million" >stray.txt
    refused "column 900,000" stray.txt
    echo "4${text:1}" >four.txt
    refused "four.txt" four.txt
    echo "${text:500}" >middle.txt
    refused "middle.txt" middle.txt
    echo "3.2${text:3}" >first.txt
    refused "start 241592653589" first.txt
    echo "${text:0:13}0${text:14}" >twelfth.txt
    refused "starts 141592653580" twelfth.txt
    milu 1000 -q --format grouped | sed 9d >lost-line.txt
    refused "lost-line.txt" lost-line.txt
    milu e 100 -q -o e.txt
    refused "--constant e" e.txt
    echo 0000000000000000 >zeros.txt
    refused "zeros.txt" zeros.txt --constant sqrt49
}

test_bad_blocks_are_refused() {
    milu 2500 -q --format ycd --block-size 1000 -o pi
    refused "block 1 is missing" "pi - "{0,2}.ycd
    refused "block 0 is missing" "pi - "{1,2}.ycd
    head -c -1 "pi - 1.ycd" >cut.ycd
    refused "is short" "pi - 0.ycd" cut.ycd
    LC_ALL=C sed 's/TotalDigits:\t0/TotalDigits:\t2500/' "pi - 0.ycd" >promise.ycd
    refused "the set has 2,500 digits" promise.ycd
    cat "pi - "?.ycd >joined.ycd
    refused "goes on with block 1 after block 0" joined.ycd
    printf '\377' | dd of="pi - 2.ycd" bs=1 seek=$(($(stat -c %s "pi - 2.ycd") - 9)) conv=notrunc status=none
    refused "too large for 19 digits" "pi - "?.ycd
}

test_more_digits_than_the_memory_holds() {
    skip_if_sanitized "they need more memory"
    {
        printf 3.
        for _ in {1..70}; do tail -c +3 "$million"; done
    } >long.txt
    ulimit -d $((32 << 10))
    expect 0 milu convert long.txt -o long.ycd --block-size 40m
    expect 0 milu convert long*.ycd -o back.txt
    cmp long.txt back.txt
}

test_verify_by_hash() {
    expect 0 milu verify "$million" --hash61 $million_hash
    assert_has "$out" "ok: 1,000,000 decimal digits have hash61 $million_hash"
    assert_has "$out" "Nothing was computed"
    TMPDIR=missing expect 0 milu verify - --hash61 $thousand_hash --json < <(echo "${text:2}")
    assert_json ".ok and .digits == 1000 and .hash61 == \"$thousand_hash\""
    milu 1m -q --base 16 --format ycd --block-size 300k -o hex
    expect 0 milu verify hex*.ycd --hash61 498550680832086956
    milu log2 1m -q -o log2.txt
    expect 0 milu verify log2.txt --constant log2 --hash61 2,137,329,331,986,983,984
}

test_a_wrong_hash() {
    expect 1 milu verify - --hash61 $million_hash <<<"$text"
    assert_has "$err" "1,000 decimal digits have hash61 $thousand_hash, and not $million_hash"
    sed 's/./0/777777' "$million" >changed.txt
    expect 1 milu verify changed.txt --hash61 $million_hash --json
    assert_json ".ok == false and .digits == 1000000 and .expected_hash61 == \"$million_hash\"
        and .hash61 != .expected_hash61 and .first_wrong == null"
    expect 1 milu verify "$million" --hash61 0
    expect 1 milu verify "$million" --hash61 2305843009213693950
    expect_error 2 "too large" milu verify "$million" --hash61 2305843009213693951
    expect_error 2 "another constant" milu verify - --hash61 $thousand_hash <<<"4${text:1}"
    for flag in --quick --formula=second --device=gpu --scratch=.; do
        expect_error 2 "no use for ${flag%=*}" milu verify "$million" --hash61 $million_hash "$flag"
    done
}

test_stats_gives_the_hash() {
    expect 0 milu stats "$million" --json
    assert_json ".hash61 == \"$million_hash\""
    expect 0 milu stats - <<<"$text"
    assert_has "$out" "$thousand_hash"
}

test_verify_counts_wrong_digits() {
    sed 's/./0/303; s/./0/600; s/./0/900' <<<"$text" >three.txt
    expect 1 milu verify three.txt --json
    assert_json '.first_wrong == 301 and .wrong_digits == 3 and .digits_checked == 1000
        and .cause == "several"'
    assert_has "$err" "3 of 1,000 digits are wrong"
    assert_lacks "$err" "one digit was changed"
    sed 's/./0/303; s/./0/777777' "$million" >two.txt
    expect 1 milu verify two.txt --json
    assert_json '.first_wrong == 301 and .wrong_digits == 2 and .digits_checked == 1000000'
    for _ in {1..10}; do tail -c +3 "$million"; done >>two.txt
    expect 1 milu verify two.txt
    assert_has "$err" "1 of the 110,000 digits compared is wrong"
    expect 0 milu verify - --json <<<"$text"
    assert_json '.wrong_digits == 0'
}

test_search_tells_a_word_from_a_wrong_order() {
    expect_error 2 "'hello' is not a pattern of digits; use only 0 to 9" milu search hello "$million"
    expect_error 2 "use only 0 to 9" milu search hello missing.txt
    expect_error 2 "put the pattern before the file" milu search "$million" 1990-03-14
}

run_tests
