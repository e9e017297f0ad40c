# shellcheck shell=bash
# The constants on the command line: their names and formulas, and files that hold them.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

declare -A published=([pi]=3.141592653589 [e]=2.718281828459 [phi]=1.618033988749
    [sqrt2]=1.414213562373 [log2]=0.693147180559 [log10]=2.302585092994 [zeta3]=1.202056903159
    [catalan]=0.915965594177 [lemniscate]=5.244115108584 [gamma]=0.577215664901
    [sqrt49]=7.000000000000 [sqrt1000001]=1000.000499999875 [sqrt1000000000]=31622.776601683793
    [log1000000000]=20.723265836946)

mapfile -t examples < <(milu constants --json | jq -r '.constants[].example')

# Integer parts that are long, have hex letters or are all there is, and fractions that start with
# zeros or with the integer part.
hard=(sqrt1000000000 log1000000000 sqrt49 sqrt100 sqrt1000000 sqrt1000001 sqrt11)

test_every_name_gives_its_digits() {
    local name
    for name in "${examples[@]}" log10 sqrt49 sqrt1000001 sqrt1000000000 log1000000000; do
        expect 0 milu "$name" 12
        assert_prints "${published[$name]}"
        [[ $name == pi ]] || assert_has "$err" "12 decimal digits of $name in"
        expect 0 milu digits 12 --constant "$name" --json
        assert_json ".constant == \"$name\" and .last_digits == \"${published[$name]#*.}\""
    done
    expect 0 milu sqrt1000000 3 --base 16
    assert_prints 3e8.000
    expect 0 milu e 1k --plan
    assert_has "$out" "1,000 of e"
}

test_the_list() {
    expect 0 milu constants --json
    assert_json '[.constants[] | select(.formulas[1].choice == "second") | .example]
        == ["pi", "e", "log2", "zeta3", "catalan", "lemniscate"]'
    cp "$out" list.json
    local name digits source
    while read -r name digits; do
        assert_equal "${digits:0:14}" "${published[$name]}"
    done < <(jq -r '.constants[] | "\(.example) \(.digits)"' list.json)
    expect 0 milu constants
    assert_has "$out" "sqrtK       1.41421356237309504880"
    while read -r source; do
        assert_has "$out" "$source"
    done < <(jq -r '.constants[].formulas[].source' list.json)
    expect 0 milu verify --help
    assert_has "$out" "$(jq -r '[.constants[].name] | join(", ")' list.json)"
}

test_a_second_formula_confirms_a_file() {
    local name formula
    while read -r name formula; do
        milu "$name" 500 -q -o x.txt
        expect 0 milu "$name" 500 --formula second
        assert_prints "$(<x.txt)"
        assert_has "$err" "of $name (second formula)"
        expect 0 milu verify x.txt --constant "$name" --formula second --json
        assert_json ".ok and .constant == \"$name\" and .formula == \"$formula\""
    done < <(milu constants --json |
        jq -r '.constants[] | select(.formulas[1]) | "\(.example) \(.formulas[1].formula)"')
    assert_files x.txt
}

test_bad_names() {
    local name
    for name in log1 sqrt0 sqrt1000000001 sqrt99999999999999999999 log2x sqrtK; do
        expect_error 2 "from 2 to 10^9" milu "$name" 5
        expect_error 2 "from 2 to 10^9" milu show missing.txt --from 1 --constant "$name"
    done
    expect_error 2 "zeta3" milu digits 10 --constant tau
    expect_error 2 "did you mean 'catalan'" milu catalna 10
    expect_error 2 "both sqrt2 and pi" milu sqrt2 10 --constant pi
    expect_error 2 "phi has no second formula" milu phi 10 --formula second
    expect_error 2 "first|second" milu e 10 --formula third
    expect_error 2 "at has no option '--constant'" milu at 1 --constant e
    expect_error 2 "estimate has no option '--formula'" milu estimate leibniz --formula second
}

test_a_terminal_shows_a_long_integer_part() {
    expect 0 on_terminal sqrt1000000000 10000 -q
    assert_has "$out" "$(milu sqrt1000000000 10000 -q)"
    expect 0 on_terminal sqrt1000000000 10001 -q
    assert_equal "$(head -n 1 "$out" | tr -d '\r')" "$(milu sqrt1000000000 50 -q)"
}

# assert_holds NAME BASE TEXT FILE...
assert_holds() {
    local fraction=${3#*.} flags=("${@:4}" --constant "$1")
    expect 0 milu verify "${flags[@]}"
    assert_has "$out" "ok: ${#fraction} "
    assert_lacks "$err" warning
    expect 0 milu show "${flags[@]}" --base "$2" --from 1 --count "${#fraction}"
    assert_prints "$fraction"
}

test_every_format_is_read_back() {
    local name base text
    for name in "${examples[@]}" "${hard[@]}"; do
        for base in 10 16; do
            text=$(milu "$name" 253 -q --base "$base")
            echo "$text" >plain.txt
            milu "$name" 253 -q --base "$base" --format grouped -o grouped.txt
            milu "$name" 253 -q --base "$base" --format ycd --block-size 200 -o x
            assert_holds "$name" "$base" "$text" plain.txt
            assert_holds "$name" "$base" "$text" grouped.txt
            assert_holds "$name" "$base" "$text" x*.ycd
        done
    done
}

test_layouts_that_people_publish() {
    local name text start
    for name in e log2 sqrt11 sqrt1000001; do
        text=$(milu "$name" 120 -q)
        for start in "" "${text%.*}" "${text%.*}," "x = ${text%.*}."$'\n' \
            $'Pi is 3.14159, but this is\n'"${text%.*}."; do
            fold -w 50 <<<"$start${text#*.}" >x.txt
            assert_holds "$name" 10 "$text" x.txt
        done
        { echo "${text%.*}." && fold -w 50 <<<"${text#*.}" | awk '{ print NR * 50 - 49 ": " $0 }'; } >x.txt
        assert_holds "$name" 10 "$text" x.txt
        printf '%s\n' "$text" "$text" >twice.txt
        expect_error 2 "second '${text%.*}.' stands at line 2" milu verify twice.txt --constant "$name"
    done
}

test_search_and_stats() {
    milu log2 1000 -q -o log2.txt
    expect 0 milu search 147180 log2.txt --constant log2 --json
    assert_json '.positions == [4] and .constant == "log2"'
    expect 1 milu search 0693147 log2.txt --constant log2
    milu sqrt49 1000 -q --format grouped -o zeros.txt
    expect 0 milu stats zeros.txt --constant sqrt49 --json
    assert_json '.counts[0] == 1000 and .longest_runs[0] == {length: 1000, position: 1}'
}

test_another_constant_is_named() {
    local name base file
    for name in "${examples[@]:1}" sqrt1000000000 log999999937 sqrt1000000 sqrt1000001; do
        for base in 10 16; do
            milu "$name" 120 -q --base "$base" -o plain.txt
            milu "$name" 120 -q --base "$base" --format grouped -o grouped.txt
            milu "$name" 120 -q --base "$base" --format ycd -o x
            for file in plain.txt grouped.txt x*.ycd; do
                expect_error 2 "and not pi; use --constant $name" milu verify "$file"
            done
            expect_error 2 "and not sqrt3; use --constant $name" milu stats plain.txt --constant sqrt3
        done
    done
    expect_error 2 "use --constant pi" milu search 1 - --constant e <<<314159265358979
    milu log999999999 50 -q -o neighbour.txt
    expect_error 2 "use --constant log999999999" milu verify neighbour.txt --constant log1000000000
    expect_error 2 "starts 17.123456789012, and not pi" milu verify - <<<17.1234567890123
    expect_error 2 "starts 20.7232, and not pi" milu verify - <<<20.7232
    expect_error 2 "no digits of e; they should start '2.71828' or '2.b7e15'" \
        milu verify - --constant e <<<"Access denied"
}

test_what_could_be_damaged_pi_is_read_with_a_warning() {
    milu sqrt10 100 -q -o sqrt10.txt
    milu e 100 -q | cut -c 3- >e.txt
    local name
    for name in sqrt10 e; do
        expect 1 milu verify "$name.txt" --json
        assert_json ".ok == false and (.error | endswith(\"use --constant $name\"))"
        expect 0 milu show "$name.txt" --from 1 -q
        assert_has "$err" "warning: the digits start as $name does, and not pi"
    done
}

test_a_wrong_digit_is_found() {
    local name
    for name in e sqrt49; do
        milu "$name" 500 -q --format grouped | sed '4s/./5/3' >x.txt
        expect 1 milu verify x.txt --constant "$name" --json
        assert_json '.first_wrong == 103 and .line == 4 and .cause == "changed"'
    done
}

test_wrong_first_digits_are_not_taken_for_a_title() {
    local name digits
    for name in pi e log2 sqrt49; do
        digits=$(milu "$name" 2000 -q)
        expect 1 milu verify - --constant "$name" --json <<<"${digits%.*}.5555555555 ${digits#*.}"
        assert_json '.first_wrong == 1'
        expect 2 milu verify - --constant "$name" <<<"${digits%.*}.5555555555"$'\n'"$digits"
    done
}

test_a_wrong_integer_part_never_verifies() {
    local fraction start zeros=00000000000000000000
    fraction=$(milu e 60 -q | cut -c 3-)
    for start in 3. 0. 12. 20. "3," $'3.\n' "3. " -2. 1.2. "x = -2." "e: 5. " $'e is 3.\n' $'3\n' $'3.\n1 to 60  '; do
        expect 2 milu verify - --constant e <<<"$start$fraction"
    done
    for start in 8. 0. 70. 17. "8. " $'8\n' ""; do
        expect 2 milu verify - --constant sqrt49 <<<"$start$zeros"
    done
    expect_error 2 "use --constant sqrt1000000" milu verify - --constant sqrt64 <<<"3e8.$zeros"
    expect_error 2 "a3.243f" milu verify - <<<a3.243f6a8885a308d3
    expect_error 2 "4.14159" milu verify - <<<$'4.\n1 to 20  14159265358979323846'
    milu sqrt256 100 -q --base 16 --format ycd -o x
    expect_error 2 "use --constant sqrt256" milu verify x*.ycd --constant sqrt100
    LC_ALL=C sed 's/FirstDigits/Other/' x*.ycd >nameless.ycd
    expect_error 2 "zeros alone prove nothing" milu verify nameless.ycd --constant sqrt256
}

test_spot_checks_are_for_pi() {
    milu e 100 -q --base 16 -o e.txt
    expect_error 2 "pi only" milu verify e.txt --constant e --quick
    expect_error 2 "use --constant e" milu verify e.txt --quick
    milu 100 -q --base 16 -o pi.txt
    expect_error 2 "drop --quick" milu verify pi.txt --quick --formula second
    expect 2 milu verify - --constant sqrt10 --quick <pi.txt
}

sweep() {
    milu sweep --threads 1 --repeat 1 --json "$@"
}

test_a_sweep_spells_its_constant_in_one_way() {
    local words
    for words in "e 1k" "digits 1k --constant=e" "--constant e digits 1k" "e --size 1k" \
        "-- digits --constant e 1k --formula first"; do
        # shellcheck disable=SC2086
        expect 0 sweep $words
        assert_json '.workload == "digits --constant e" and .constant == "e" and .runs[0].size == 1000
            and .runs[0].result == "'"$(milu e 1k --json -q | jq -r .hash61)"'"'
    done
    expect 0 sweep pi 1k
    assert_json '.workload == "digits" and .formula == "chudnovsky"'
    expect_error 2 "both e and phi" milu sweep e --size 1k --constant phi
    expect_error 2 "phi has no second formula" milu sweep phi --size 1k --formula second
    expect_error 2 "estimate takes no --constant" milu sweep --constant e
}

test_a_report_keeps_constants_and_formulas_apart() {
    sweep e 1k -q >a.json
    sweep digits 2k --constant e -q >b.json
    sweep e 1k --formula second -q >c.json
    sweep digits 1k -q >d.json
    expect 0 milu report {a,b,c,d}.json -o report.html
    assert_equal "$(sed -n 's|.*<h2[^>]*>\(.*digits.*\)</h2>.*|\1|p' report.html)" \
        "digits --constant e: 2 sweeps together
1. digits --constant e
2. digits --constant e
3. digits --constant e --formula second
4. digits"
}

run_tests
