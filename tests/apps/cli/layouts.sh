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

test_a_label_out_of_step_is_a_warning() {
    milu 200 -q --format grouped | sed '3s/5820974944/582097494/' >pi.txt
    expect 0 milu search 8214808651 pi.txt -q
    assert_has "$err" "line 3 says 100 where the count is 99"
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
