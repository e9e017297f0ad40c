# shellcheck shell=bash
# Text as people save it gives the digits of the clean file, or a message that names the cause.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

digits=$(milu 1003 -q | cut -c 3-)

lines() {
    fold -w "$1" <<<"$digits"
}

groups() {
    lines 50 | sed -E "s/.{$1}/& /g"
}

assert_reads() {
    cat >pi.txt
    expect 0 milu verify pi.txt --json
    assert_json ".ok and .digits == 1003 and .warnings == [] and (.layout | contains(\"$1\"))"
}

test_beginnings() {
    for start in 3. "3," 3 "" PI=3. "π = 3." $'3.\n' $'\xef\xbb\xbf3.' . 0. "3. " $'3\n'; do
        assert_reads "one line" <<<"$start$digits"
    done
}

test_groups_lines_and_line_ends() {
    { echo 3. && groups 10; } | assert_reads "lines of 50 digits in groups of 10"
    groups 5 | sed 's/^/\t/; s/$/\r/; 4G' | assert_reads "groups of 5"
    lines 68 | sed '1s/^/3./; $!s/$/\\/' | assert_reads "lines of 68"
    lines 1 | tr '\n' '\r' | assert_reads "lines of 1 digit"
    lines 1 | paste -sd , | sed 's/^/3,/' | assert_reads "groups of 1"
    lines 60 | sed 's/.*/    "&" +/; 1s/"/"3./' | assert_reads "lines of 60"
    { echo "<p>3.<br>" && groups 10 | sed 's/ /\&nbsp;/g; s/$/<br>/' && echo "</p>"; } | assert_reads "lines of 50"
}

test_labels() {
    local format
    # shellcheck disable=SC2016 # for awk
    for format in '$0 " :  " last' '$0 "   " last' '$0 " (" last ")"' 'first " to " last "  " $0' \
        'first "-" last ": " $0' 'first "\t" $0' 'NR ": " $0' 'first " to " last "\n" $0'; do
        { echo 3. && groups 10 | awk "{ first = NR * 50 - 49; last = NR > 20 ? 1003 : NR * 50; print $format }"; } |
            sed 's/\<100\([013]\)\>/1,00\1/g' | assert_reads "with labels"
    done
}

# The digits read as they should, and so does a copy that is wrong at position 900.
assert_keeps_positions() {
    "$@" <<<"$digits" >pi.txt
    expect 0 milu verify pi.txt --json
    assert_json '.digits == 1003 and .warnings == []'
    expect 0 milu search 999999 pi.txt -q
    assert_prints 762
    "$@" <<<"${digits:0:899}4${digits:900}" >pi.txt
    expect 1 milu verify pi.txt --json
    assert_json '.first_wrong == 900 and .cause == "changed"'
}

html_table() {
    echo "<table border=1>"
    fold -w 50 | sed -E 's|.{1,10}|<td class="d10">&</td>|g; s|.*|<tr>&</tr>|'
    echo "</table><p>Made in 2021</p>"
}

json_strings() {
    sed 's/^/3/' | jq -Rc 'split("")'
}

csv_pairs() {
    sed 's/^/3/' | fold -w 8 | sed -E 's/../&,/g; s/,$//'
}

# with_index SEPARATOR: one digit to a line, from the 3 on.
with_index() {
    sed 's/^/3/' | fold -w 1 | awk -v OFS="$1" '{ print NR, $0 }'
}

labels_from_the_3() {
    sed 's/^/3/' | fold -w 20 | awk '{ print $0 " : " (count += length($0)) }'
}

invisible_marks() {
    fold -w 40 | sed -E '1s/^/3.\xe2\x80\x8f/; s/[0-9]{8}/&\xe2\x80\x8e/g; s/[0-9]{4}/&\xc2\xad/'
}

test_tables_lists_and_invisible_marks() {
    assert_keeps_positions html_table
    assert_keeps_positions json_strings
    assert_keeps_positions csv_pairs
    assert_keeps_positions with_index " "
    assert_keeps_positions with_index ,
    assert_keeps_positions labels_from_the_3
    assert_keeps_positions invisible_marks
}

test_a_suffix_is_not_damage() {
    for suffix in E+00 e0 D-000 '`1004.' '``1003.49'; do
        assert_reads "one line" <<<"3.$digits$suffix"
    done
    for suffix in E+01 E '`38'; do
        assert_refuses "column 1,006" <<<"3.$digits$suffix"
    done
}

test_a_shifted_start_is_a_warning() {
    for start in "30$digits" "3.${digits:1}" "3.1411${digits:3}"; do
        expect 0 milu search 999999 - -q <<<"$start"
        assert_has "$err" "not how pi starts"
        expect 0 milu show - --from 1 -q <<<"$start"
        assert_has "$err" "not how pi starts"
    done
}

test_a_wrong_integer_part_is_no_label() {
    for start in "4. " 1.3. "1. " "4 " $'4\n' "3.7 " "Pi is 4. " $'4\n1 to 1003  '; do
        expect 2 milu verify - <<<"$start$digits"
    done
    with_index " " <<<"$digits" | sed '1s/3/4/' | assert_refuses "starts 41415"
    json_strings <<<"$digits" | sed 's/3/4/' | assert_refuses "not the integer part"
    lines 50 | awk '{ print NR ". " $0 }' | assert_reads "with labels"
}

test_a_short_text_may_stand_below_prose_with_more_numerals() {
    { seq -f "In the year %g, somebody or other wrote a long page about the circle." 1900 1999 &&
        echo "3.${digits:0:100}"; } >pi.txt
    expect 0 milu verify pi.txt --json
    assert_json '.ok and .digits == 100'
}

test_verify_leaves_no_digits_unread() {
    local text="3.${digits:0:990}"
    assert_refuses "digits go on" <<<"$text"$'\nPage 2\n'"${digits:990}"
    assert_refuses "digits go on" <<<"$text (continued, part 2) ${digits:990:6}0${digits:997}"
    lines 50 | sed '$s/$/ and so on/' | assert_refuses "digits go on"
    with_index " " <<<"$digits" | sed '1000i # last part' | assert_refuses "digits go on"
    lines 10 | sed 's/.*/{"digits": "&"},/' | assert_refuses "digits go on"
    { lines 4 | sed "s,^,group ," && echo "pi = 3.14159265358979"; } | assert_refuses "more digits above line 252"
    lines 50 | sed '$!s/$/\n-----/' | assert_reads "lines of 50"
    lines 20 | sed '3s/^.../41:/' | assert_refuses "line 3, column 3 has ':'"
    lines 50 | awk '{ print $0 (NR < 21 ? " : " NR * 50 : "") }' | sed '20s/\(.\{13\}\) : 1000/ (sic) \1/; $d' |
        assert_refuses "digits go on"
    # One comma is a damaged digit, where many would be separators.
    assert_refuses "column 101 has ','" <<<"3.${digits:0:98},${digits:99}"
}

test_a_label_out_of_step_is_a_warning() {
    milu 200 -q --format grouped | sed '3s/5820974944/582097494/' >pi.txt
    expect 0 milu search 8214808651 pi.txt -q
    assert_has "$err" "line 3 says 100 where the count is 99"
    groups 10 | awk '{ print $0, NR * 50 }' | sed '$d; 5s/^[0-9]* //' >pi.txt
    expect 0 milu search 999999 pi.txt -q
    assert_prints 752
    assert_has "$err" "line 5 says 250 where the count is 240"
}

test_prose_and_footers() {
    {
        printf '%s\n' "Pi, 3.14159265358979 or so, to 1,003 places" "3. Written in 1993" "" "3."
        groups 10
        printf '%s\n' "" "2021 edition" "http://3.${digits:0:63}.com/"
    } | assert_reads "below 3 lines"
    assert_has "$err" "footer of 91 bytes, from line 27"
    printf 'Title\0\n3.%s' "$digits" | assert_reads "below 1 line"
    assert_reads "one line" <<<"3.$digits... and so on, for 1,000,000 more"
    assert_has "$err" "left unread"
    { milu 5000 -q && printf 'The end\n\n'; } >long.txt
    expect 0 milu verify long.txt
    assert_has "$err" "footer of 9 bytes"
}

test_content_pasted_twice() {
    printf '3.%s\n' "$digits" "$digits" >line.txt
    expect_error 2 "second '3.' stands at line 2" milu verify line.txt
    printf '3.%s' "$digits" "$digits" >joined.txt
    expect_error 2 "second '3.' stands at line 1" milu stats joined.txt
    for _ in 1 2; do echo "Pi to 1003 places" && milu 1003 -q --format grouped; done >titled.txt
    expect_error 2 "second '3.' stands at line 25" milu verify titled.txt
    printf 'PI=3.14159\n%.0s' 1 2 >short.txt
    expect_error 2 "line 2" milu verify short.txt
    { lines 50 && lines 50; } >bare.txt
    expect_error 2 "start again at line 22" milu verify bare.txt
}

test_damage_is_not_a_footer() {
    lines 50 | sed '20s/./O/48' >letter.txt
    expect_error 2 "line 20, column 48 has 'O'" milu verify letter.txt
    lines 50 | sed '10a...' >gap.txt
    expect_error 2 "line 11, column 1 has '...'" milu search 1 gap.txt
    { printf '3.%s' "$digits" && head -c 100 /dev/zero; } >hole.txt
    expect_error 2 "NUL bytes" milu verify hole.txt
}

assert_refuses() {
    cat >file
    expect_error 2 "$1" milu verify file
}

test_other_kinds_of_file() {
    assert_refuses "is empty" </dev/null
    iconv -t UTF-16 <<<"3.$digits" | assert_refuses UTF-16
    iconv -t UTF-16BE <<<"3.$digits" | assert_refuses UTF-16
    iconv -t UTF-16LE <<<"3.$digits" | assert_refuses UTF-16
    groups 5 | sed 's/ /\xa0/g' | assert_refuses "byte 0xa0, so the file is not UTF-8; convert it"
    assert_refuses "U+2026 among" <<<"3.${digits:0:500}…${digits:500}"
    gzip <<<"3.$digits" | assert_refuses gzip
    assert_refuses "base 2" <<<11.0010010000111111011010101000100010000101
    assert_refuses "base 8" <<<3.1103755242102643021514230630505600670163
    assert_refuses "another constant" <<<2.718281828459045235360287
    assert_refuses "another constant" <<<"4.$digits"
    assert_refuses "no digits of pi" <<<"404 Not Found"
    assert_refuses "no digits of pi" <<<"Access denied"
    assert_refuses "no digits of pi" <<<"<h1>Error 404</h1> served by version 3.1 today"
    expect_error 3 "No such file" milu verify missing
    expect_error 3 "Is a directory" milu verify .
}

test_the_base() {
    milu 1003 -q --base 16 | tr a-f A-F >hex.txt
    expect 0 milu show hex.txt --from 1 --count 8
    assert_prints 243f6a88
    expect_error 2 "holds hex digits" milu show hex.txt --from 1 --base 10
    echo 0123456789 >either.txt
    expect 0 milu stats either.txt --base 16 --json
    assert_json '.base == 16 and (.counts | length == 16) and (.warnings | length == 1)'
}

run_tests
