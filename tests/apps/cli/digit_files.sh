# shellcheck shell=bash
# verify, show, search and stats. The values are published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

million=$scratch/million.txt
milu 1m -q -o "$million"
text=$(head -c 2002 "$million")

test_verify_finds_one_edit() {
    echo "${text:0:1235}0${text:1236}" | fold -w 100 >changed.txt
    expect 1 milu verify changed.txt --json
    assert_json '.ok == false and .digits == 2000 and .base == 10 and .first_wrong == 1234
        and .line == 13 and .column == 36 and .cause == "changed" and (.found | startswith("0"))'
    expect 1 milu verify - <<<"${text:0:1235}${text:1236}"
    assert_has "$err" "position 1,234, line 1, column 1,236; a digit was dropped"
    assert_has "$out" "expected  ${text:1225:30}"
    assert_has "$out" "found     ${text:1225:10}${text:1236:20}"
    expect 1 milu verify - --json < <(echo "3.7${text:2}")
    assert_json '.first_wrong == 1 and .cause == "added"'
    expect 0 milu verify - --json <<<"$text"
    assert_json '.ok and .first_wrong == null and .device == "cpu" and .seconds.total > 0'
}

test_verify_early_and_late_in_a_larger_file() {
    for position in 900 100000; do
        head -c 100002 "$million" >pi.txt
        printf 7 | dd of=pi.txt bs=1 seek=$((position + 1)) conv=notrunc status=none
        expect 1 milu verify pi.txt --json
        assert_json ".first_wrong == $position"
    done
}

test_verify_knows_rounding() {
    for rounded in 3.1416 3.14159265359 3.1415926535898 "${text:0:762}5000000"; do
        expect 1 milu verify - <<<"$rounded"
        assert_has "$err" "looks like rounding"
    done
    expect 1 milu verify - <<<3.141593654
    assert_lacks "$err" rounding
}

test_verify_keeps_to_its_limits() {
    expect_error 3 "--memory" milu verify "$million" --memory 1MiB
    expect 0 milu verify - --scratch . < <(echo "$text")
    assert_files ""
}

test_quick() {
    milu 20000 -q --base 16 -o hex.txt
    expect 0 milu verify hex.txt --quick
    assert_has "$out" "does not prove"
    sed 's/.//15000' hex.txt >dropped.txt
    expect 1 milu verify dropped.txt --quick --json
    assert_json '.ok == false and .first_wrong >= 19968'
    expect_error 2 "decimal" milu verify "$million" --quick
}

test_show() {
    expect 0 milu show "$million" --from 762 --count 6
    assert_prints 999999
    expect 0 milu show - --from 999,981 --json <"$million"
    assert_json '.from == 999981 and .count == 20 and .text == "22090106105779458151"'
    expect_error 2 "1,000,000 digits" milu show "$million" --from 999981 --count 21
    expect_error 2 "1,000,000 digits" milu show "$million" --from 1000001
    expect_error 2 "1,000,000 digits" milu show "$million" --from 2 --count 18446744073709551615
    expect_error 2 "--from" milu show "$million"
}

# Twelve million digits: the first million again and again, with this between the tenth and the next.
long_file() {
    printf 3.
    for copy in {1..12}; do
        tail -c +3 "$million"
        ((copy != 10)) || printf %s "$1"
    done
}

test_show_seeks_only_in_an_unbroken_line() {
    long_file "" >long.txt
    expect 0 milu show long.txt --from 11000762 --count 6
    assert_prints 999999
    assert_has "$err" "by seeking"
    expect_error 2 "12,000,000 digits" milu show long.txt --from 1b
    milu show long.txt -q --from 2 --count 11m | cmp - <(tail -c +4 long.txt | head -c 11000000 && echo)
    long_file $'\n' >broken.txt
    expect 0 milu show broken.txt --from 11000762 --count 6
    assert_prints 999999
}

test_search() {
    expect 0 milu search 999999 "$million" --all
    assert_prints $'762\n193034'
    expect 0 milu search 00000 "$million"
    assert_prints 17534
    expect 0 milu search 9999 - --all --json <<<"$text"
    assert_json '.positions == [762, 763, 764]'
    expect_error 1 "1,000,000 digits" milu search 000000 "$million"
    expect 1 milu search 31415 - --json <<<"$text"
    assert_json '.positions == []'
    expect 0 milu search 1415-92-65 "$million"
    assert_prints 1
    assert_has "$err" "separators were dropped"
    expect_error 2 "not a pattern" milu search pi.txt 123
    expect_error 2 "the file is decimal" milu search beef "$million"
}

test_search_on_a_terminal_and_into_a_closed_pipe() {
    NO_COLOR=1 expect 0 on_terminal search 999999 "$million" -q
    assert_has "$out" "${text:743:20}[999999]${text:769:20}"
    milu search 1 "$million" --all 2>"$err" | head -n 1 >"$out"
    assert_equal "${PIPESTATUS[0]}" 141
    assert_empty "$err"
}

test_stats() {
    expect 0 milu stats "$million" --json
    assert_json '.digits == 1000000
        and .counts == [99959, 99758, 100026, 100229, 100230, 100359, 99548, 99800, 99985, 100106]
        and (.chi_square - 5.50908 | fabs < 1e-9) and (.p_value - 0.78787 | fabs < 1e-5)
        and ([.pairs.counts[][]] | add == 500000) and .pairs.degrees_of_freedom == 99
        and .longest_runs[9] == {length: 6, position: 762} and .self_locating == [1, 16470, 44899]'
    expect 0 milu stats "$million"
    assert_has "$out" "99,548    9.955%  ############|"
    expect 0 milu stats - --json <<<3.1
    assert_json '.digits == 1 and .pairs.p_value == null and .longest_runs[0].position == null'
}

test_the_report() {
    need gnuplot
    echo "$text" >'<b>.txt'
    expect 0 milu stats '<b>.txt' --report pi.html
    assert_equal "$(grep -o '<svg' pi.html | wc -l)" 3
    assert_has pi.html "Random walk"
    assert_has pi.html "&#60;b&#62;.txt"
    assert_equal "$(sed '/<\/svg>/q' pi.html | grep -o "stroke='rgb([^)]*)'" | sort -u | wc -l)" 13 # and 3 greys
    expect 0 milu stats '<b>.txt' --report pi.html --lang zh
    assert_has pi.html "随机游走"
    assert_lacks pi.html "Longest run"
    expect_error 2 "would replace" milu stats '<b>.txt' --report './<b>.txt'
    expect_error 3 "No such file" milu stats missing.txt --report other.html
    assert_files "<b>.txt pi.html"
}

run_tests
