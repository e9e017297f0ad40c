# shellcheck shell=bash
# milu report. The sample is made up, so that each finding can be worked out by hand.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"
sample=$(realpath -- "$(dirname -- "$0")/../../data/sweep-v1.json")

# Most tests are about the text, and are quicker without charts.
without_gnuplot() {
    PATH=/nonexistent "$MILU" "$@"
}

test_findings_follow_from_the_data() {
    expect 0 without_gnuplot report "$sample" -o page.html
    assert_has page.html "Points timed and validated: 8 of 10."
    assert_has page.html "(gpu, 8 × 1,000) took 250.0 ms: 40.0 times as fast"
    assert_has page.html "13.0 times the speed of the best CPU point (cpu, 4 threads)"
    assert_has page.html "a speed-up of 3.08, an efficiency of 76.9%"
    assert_has page.html "fitted to 3 points, puts the serial fraction at 10.0%"
    assert_has page.html "the worst (gpu, 1 × 1,000) 8.00 times as long"
    assert_has page.html "the kernel took 20.0% of the device's time. Copying took 4.00 times"
    assert_has page.html "still the fastest at 1,000 terms; from 1m terms on, gpu is"
    assert_has page.html "±5.0%"
    assert_has page.html "n^-1.00"

    jq '.runs[3].median_seconds = 5 | .runs[4].median_seconds = 2.5 | .runs[8].median_seconds = 20
        | .runs[7].median_seconds = 30' "$sample" >other.json
    expect 0 without_gnuplot report other.json -o page.html
    assert_has page.html "finds no measurable serial fraction"
    assert_has page.html "(cpu, 4 threads) took 2.500 s: 4.00 times as fast"
    assert_lacks page.html "still the fastest"
}

test_without_gnuplot_the_page_says_what_to_install() {
    expect 0 without_gnuplot report "$sample" -o page.html
    assert_equal "$(grep -c gnuplot-nox page.html)" 1
    assert_has page.html "<table>"
    assert_has "$err" "install gnuplot"
}

test_chinese_and_several_machines() {
    jq '.machine.host = "second" | .machine.cpu = "Other CPU"' "$sample" >other.json
    expect 0 without_gnuplot report "$sample" other.json -o page.html --lang zh --json
    assert_json '.sweeps == 2 and .charts == false'
    assert_has page.html 'lang="zh-Hans"'
    assert_has page.html "串行比例为 10.0%"
    assert_has page.html "2. estimate leibniz（second）"
    assert_has page.html "Other CPU"
    assert_lacks page.html "Speed-up"
}

test_amdahl_needs_three_points_and_ranks_are_ranks() {
    jq '.runs |= map(select(.size > 1000 and .threads) | .mpi = true | .ranks = .threads | .threads = 1)' \
        "$sample" >ranks.json
    expect 0 without_gnuplot report ranks.json -o page.html
    assert_has page.html "going from 1 to 4 ranks gave a speed-up of 3.08"
    assert_has page.html "(cpu, 4 MPI ranks)"
    jq '.runs |= .[:2]' ranks.json >two.json
    expect 0 without_gnuplot report two.json -o page.html
    assert_has page.html "Amdahl's law is not fitted, since that takes three points"
    assert_lacks page.html "serial fraction"
}

# The colour that follows a name in a chart's key.
colour_of() {
    grep -A 6 -F ">$2<" "$1" | grep -o -m 1 "stroke='rgb([^)]*)'"
}

test_sweeps_of_one_workload_share_charts() {
    need gnuplot
    jq '.machine.host = "other"' "$sample" >other.json
    jq '.machine.host = "first"' "$sample" >first.json
    expect 0 milu report first.json other.json --export out
    assert_equal "$(cd out && echo speedup*.svg time*.svg points*.csv)" \
        "speedup.svg time-against-size.svg times.svg points-2.csv points.csv"
    local first other
    first=$(colour_of out/speedup.svg "1m terms, first") other=$(colour_of out/speedup.svg "1m terms, other")
    [[ $first != "$other" ]] || fail "two machines have one colour"
    assert_equal "$(colour_of out/efficiency.svg "1m terms, other")" "$other"
    expect 0 without_gnuplot report first.json first.json -o page.html
    assert_has page.html "1m terms, #2: going from 1 to 4 threads"
}

test_long_fields_are_cut_between_characters() {
    need gnuplot
    local pad
    for pad in "" x xx; do
        jq --arg long "$pad$(printf '密率%.0s' {1..200})" '.date = $long | .machine.host = $long
            | .runs[6].device = $long | .runs[8].device = $long | .runs[9].note = $long' "$sample" >long.json
        expect 0 milu report long.json "$sample" -o page.html
        iconv -f UTF-8 -t UTF-8 page.html >/dev/null
        ! grep -E '[密率]\?|\?[密率]' page.html || fail "a character was cut"
    done
}

test_every_chart_is_drawn_and_names_stay_text() {
    need gnuplot
    local name="<b>'\`touch ran\`\"&#x41;%s_"
    jq --arg name "$name"$'\n!touch ran' '.machine.host = $name | .workload += $name
        | (.runs[] | select(.device == "gpu") | .device) = $name' "$sample" >odd.json
    expect 0 milu report odd.json -o page.html
    assert_files "odd.json page.html"
    assert_equal "$(grep -c '<svg' page.html)" 7
    assert_lacks page.html 'class="notice"'
    assert_lacks page.html "<b>"
    assert_lacks page.html "&#x41;"
    assert_has page.html "&#60;b&#62;'\`touch ran\`&#34;&#38;#x41;%s_"
    assert_has page.html "#x41;%s_ !touch ran, 8 × 1,000"
}

test_a_file_saved_on_windows() {
    expect 0 without_gnuplot report "$sample" -o clean.html
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$sample"; } >marked.json
    expect 0 without_gnuplot report - -o marked.html <marked.json
    cmp clean.html marked.html
    printf '\xff\xfe{\0}\0' >wide.json
    expect_error 2 "UTF-16" milu report wide.json -o page.html
}

refuse() {
    jq "$1" "$sample" >bad.json
    expect_error 2 "$2" milu report bad.json -o page.html
}

test_bad_files_are_refused_and_lose_nothing() {
    echo old >page.html
    refuse '.command = "digits"' "not a sweep file"
    refuse '.format = 2' "newer milu"
    refuse '.runs = []' "0 runs"
    refuse '.runs[2].median_seconds = "fast"' "run 3 of bad.json has a bad 'median_seconds'"
    refuse '.runs[2].median_seconds = null' "'median_seconds'"
    refuse '.runs[0].threads = -1' "'threads'"
    refuse '.runs[0] = 7' "'status'"
    head -c 500 "$sample" >bad.json
    expect_error 2 "not JSON (line" milu report bad.json -o page.html
    expect_error 3 "cannot read" milu report missing.json -o page.html
    expect_error 2 "would replace" milu report bad.json -o ./bad.json
    expect_error 2 "add -o" milu report "$sample"
    assert_equal "$(<page.html)" old
    assert_files "bad.json page.html"
}

test_an_ending_of_another_format_gets_a_warning() {
    local sweep=(sweep digits 100 --threads 1 --repeat 1 -q)
    expect 0 milu "${sweep[@]}" -o s.json --csv s.csv
    assert_empty "$err"
    expect 0 milu "${sweep[@]}" -o s.html --csv s.xlsx --json
    assert_json '.warnings | length == 2 and (.[0] | contains("--report")) and (.[1] | contains(".xlsx"))'
    expect 0 milu report s.json -o r.PDF -q
    assert_has "$err" "warning: --output writes HTML, although the name ends in .pdf"
    assert_has r.PDF "<html"
    expect 0 milu report s.json -o r.htm -q
    assert_empty "$err"
}

run_tests
