# shellcheck shell=bash
# milu lab. Small shell scripts stand in for the programs that crash, hang or print something odd.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"
sample=$(realpath -- "$(dirname -- "$0")/../../data/lab-v1.json")
student=$(dirname -- "$MILU")/tests/student

# A lab on the CPU alone, and quick. No MPI starts, and no OpenCL driver is found.
export OCL_ICD_VENDORS=/nonexistent CUDA_VISIBLE_DEVICES=
quick_lab() {
    milu lab --threads 2 --repeat 1 --launcher 'false {}' "$@"
}

without_gnuplot() {
    PATH=/nonexistent "$MILU" "$@"
}

# assert_programs JSON: the status and the diagnosis of every row of a program.
assert_programs() {
    assert_equal "$(jq -c '[.rows[] | select(.model == "program")] | sort_by(.program_number)
        | map(.status + ":" + (.diagnosis // "") | sub("oversubscribed"; "ok"))' "$out")" "$1"
}

test_every_model_gives_the_finite_sum() {
    [[ -x $MILU-mpi ]] || skip "no milu-mpi"
    unset OCL_ICD_VENDORS
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo ASAN_OPTIONS=detect_leaks=0
    milu estimate leibniz --terms 1k --device opencl >/dev/null 2>&1 || skip "no OpenCL device"
    expect 0 milu lab leibniz --terms 100k --threads 2 --ranks 2 --grid 1,2 --block 4 --repeat 1 --json
    # shellcheck disable=SC2016
    assert_json '.rows[0].median_seconds as $serial
        | [.rows[] | [.model, .workers]][:4] == [["serial", 1], ["openmp", 2], ["mpi", 2], ["cuda", null]]
        and ([.rows[] | select(.status != "unavailable")] | length == 4 and all(.method == "leibniz"
            and (.value - 3.1415826535897935 | fabs) < 1e-15 and (.error - 1e-5 | fabs) < 1e-14
            and .speedup == $serial / .median_seconds))
        and [.launches[] | [.model, .grid, .block, .status]] == [["opencl", 1, 4, "ok"], ["opencl", 2, 4, "ok"]]
        and [.convergence[].size] == [10, 100, 1000, 10000] and all(.convergence[]; .note == null)
        and .machine.opencl != null'
}

test_an_absent_model_is_a_row_and_the_files_agree() {
    cp "$MILU" alone # with no milu-mpi beside it
    expect 0 env PATH=/nonexistent ./alone lab --terms 10k --threads 2 -o lab.json --report lab.html
    assert_has "$out" "mpi: milu-mpi was not found beside milu or on PATH; install MPI"
    assert_has lab.html "Unavailable: milu-mpi was not found"
    assert_has lab.html "serial code is vectorised"
    assert_has lab.html "Not measured: that takes CUDA or OpenCL"
    local value time unit
    while read -r _ _ _ value _ time unit _; do
        grep -F ">$value<" lab.html | grep -qF ">$time $unit<" || fail "no $time in the page"
    done < <(grep ' ok$' "$out")
    assert_equal "$(grep -c ' serial .* ok$' "$out")" 3
    expect 0 without_gnuplot report lab.json -o again.html
    cmp lab.html again.html
    cp lab.json "$out"
    assert_json '[.rows[] | select(.status == "unavailable" and (.note | contains("; ")))]
        | length == 9 and (map(.model) | unique) == ["cuda", "mpi", "opencl"]'
}

test_the_four_classic_mistakes_are_named() {
    expect 1 quick_lab --terms 2m --json --report lab.html --lang zh \
        --program "midpoint=$student remainder {terms} {workers}" \
        --program "leibniz=$student off-by-one {terms} {workers}" \
        --program "midpoint=$student float {terms} {workers}" \
        --program "montecarlo=$student shared {terms} {workers}"
    assert_programs '["ok:","wrong:dropped_remainder","wrong:off_by_one","wrong:off_by_one",'\
'"wrong:float_accumulation","wrong:float_accumulation","ok:","wrong:shared_streams"]'
    assert_json 'all(.rows[] | select(.status == "wrong"); .speedup == null and .value > 3)'
    local words
    for words in 丢掉了余数 差一错误 "用 float 累加" 同一随机数序列 "0 个，共 4 个"; do
        assert_has lab.html "$words"
    done
}

# shellcheck disable=SC2016
test_a_program_that_gives_no_value_gets_a_status() {
    echo 'sleep 60 & echo $! >sleeper; wait' >hangs
    echo '[ "$1" = 107 ] || exec sleep 60; echo 3.150938' >slow
    expect 3 quick_lab leibniz --terms 1000 --time-limit 1 --json \
        --program 'leibniz=sh -c "kill -SEGV $$" {terms}' --program 'leibniz=./missing {terms}' \
        --program 'leibniz=echo 0.785 {terms}' --program 'leibniz=sh hangs {terms} {workers}' \
        --program 'leibniz=sh slow {terms}' --program 'leibniz=sh -c "echo 3.140593; exit 1"'
    assert_programs '["failed:crash","failed:crash","failed:no_value","timeout:hang","timeout:","failed:crash"]'
    assert_json '[.rows[] | select(.model == "program")] | .[0].exit_code == 139
        and (.[1].note | contains("missing")) and (.[2].note | contains("It wrote: 0.785 107"))'
    local state
    state=$(cut -d ' ' -f 3 "/proc/$(<sleeper)/stat" 2>/dev/null) || state=Z
    assert_equal "$state" Z
    expect 3 quick_lab leibniz --terms 1000 --program 'leibniz=yes 3.14' --json
    assert_programs '["failed:too_much_output"]'
}

test_a_program_without_placeholders_is_held_to_terms() {
    expect 1 quick_lab leibniz --terms 1000 --json --program 'leibniz=echo 3.140593' \
        --program 'leibniz=echo 3.141493' --program 'leibniz=echo 2.5 s: 3.140593' \
        --program "leibniz=$student off-by-one 1000 1"
    assert_programs '["ok:","wrong:terms_not_passed","wrong:value_not_first","wrong:off_by_one"]'
    assert_json 'any(.rows[]; .program_number == 1 and (.note | contains("not probed")))'
}

test_mistakes_that_hide_behind_others() {
    # A trapezoid rule on n / w intervals each; a sum that is lost in parallel, before pi itself; and
    # Halton's points from 0.
    echo 'BEGIN { m = int(n / w) * w; for (i = 0; i <= m; i++) s += (i % m ? 4 : 2) / (1 + (i / n) ^ 2)
        printf "%.9f", s / n }' >trapezoid
    echo 'BEGIN { for (i = 0; i < n / (n > 200 ? w : 1); i++) s += 4 / (1 + ((i + 0.5) / n) ^ 2)
        printf "%.9f, and pi is %.9f", s / n, 4 * atan2(1, 1) }' >lost
    echo 'function h(i, b) { return i ? (i % b + h(int(i / b), b)) / b : 0 }
        BEGIN { for (i = 0; i < n; i++) s += (h(i, 2) - 0.5) ^ 2 + (h(i, 3) - 0.5) ^ 2 <= 0.25
        printf "%.9f", 4 * s / n }' >halton
    local awk='awk -v n={terms} -v w={workers} -f'
    expect 1 quick_lab midpoint --terms 1000 --json --program "trapezoid=$awk trapezoid" \
        --program "midpoint=$awk lost" --program 'halton=awk -v n={terms} -f halton'
    assert_programs '["ok:","wrong:dropped_remainder","ok:","wrong:parallel_only","wrong:off_by_one"]'
}

# shellcheck disable=SC2016
test_a_command_is_split_without_a_shell() {
    echo 'printf "%s|" "$NAME" "$@" >words; echo 3.1' >show
    expect 0 quick_lab leibniz --terms 1000 --threads 1 \
        --program "leibniz=NAME=w{workers} sh  show 'a \"b' \"c 'd\"e '' -n={terms} "'$HOME * $(touch ran) ; >x'
    assert_equal "$(<words)" 'w1|a "b|c '\''de||-n=1000|$HOME|*|$(touch|ran)|;|>x|'
    assert_files "show words"
}

# shellcheck disable=SC2016
test_markup_stays_text_in_every_format() {
    need gnuplot
    local odd='<b>&amp; *x* [a](b) `c` | \input{d} $e_f^g%#~'
    printf '%s\n' "=1+1,\"$odd"$'\xff 3.1' >output
    expect 0 quick_lab leibniz --terms 1000 --title "$odd" --author "$odd" --report out/lab.html \
        --export out --program "leibniz=sh -c 'cat output' '$odd'"
    assert_lacks out/lab.html "<b>"
    assert_has out/lab.html '<h1>&#60;b&#62;&#38;amp; *x* [a](b) `c` | \input{d} $e_f^g%#~</h1>'
    assert_has out/programs.md '"&#60;b&#62;&#38;amp; \*x\* \[a\](b) \`c\` \| \\input{d} \$e\_f^g%#\~? 3.1 |'
    assert_has out/programs.tex '\textless{}b\textgreater{}\&amp; {*}x{*} {[}a](b) \textasciigrave{}c'\
'\textasciigrave{} \textbar{} \textbackslash{}input\{d\} \$e\_f\textasciicircum{}g\%\#\textasciitilde{}? 3.1'
    assert_has out/programs.csv ",\"'=1+1,\"\"$odd? 3.1\""
    cat out/*.{html,md,tex,csv,svg} | iconv -f UTF-8 -t UTF-8 >/dev/null
}

test_the_export_has_every_chart_and_table() {
    need gnuplot
    expect 0 milu report "$sample" --export out -o page.html
    assert_equal "$(find out -name '*.svg' | wc -l)" "$(grep -c '<svg' page.html)"
    local chart
    for chart in out/*.svg; do
        assert_equal "$(head -c 4 "${chart%svg}png" | tail -c 3)$(tail -c 12 "${chart%svg}png" | LC_ALL=C tr -dc '[:upper:]')" PNGIENDB
    done
    assert_equal "$(cd out && echo ./*.tex)" \
        "./convergence.tex ./environment.tex ./errors.tex ./grid-and-block.tex ./programs.tex ./results.tex ./scaling.tex"
    assert_has out/results.csv "Method,Model,Workers,Value,Error,Time (s),Speed-up,Efficiency,Status"
    assert_has out/results.csv "Leibniz series,Serial,1,3.141592652589793,"
    assert_has out/results.csv ",0.1113,1,1,ok"
    assert_has out/results.csv 'All,OpenCL,,,,,,,"Unavailable: '
    assert_has out/results.md "| Leibniz series | MPI | 8 | 3.141592652589793 | 1.00e-09 | 16.09 ms | 6.92 | 86.5% | ok |"
    assert_has out/results.tex 'Leibniz series & MPI & 8 & 3.141592652589793 & 1.00e-09 & 16.09 ms & 6.92 & 86.5\% & ok'
    # A model has one colour in all the charts.
    assert_equal "$(grep -c 'rgb(213,  94,   0)' out/{times,speedup,efficiency}-*.svg | grep -c ':0')" 0
}

test_findings_follow_from_the_saved_file() {
    expect 0 without_gnuplot report "$sample" -o page.html --title Mine
    assert_has page.html "<h1>Mine</h1>"
    assert_has page.html "Midpoint rule: CUDA was the fastest. It took 0.6831 ms, against 202.2 ms"
    assert_has page.html "MPI, 8 ranks: speed-up 6.92, efficiency 86.5%"
    assert_has page.html "Leibniz series, MPI: Amdahl's law is not fitted, since the times do not follow it"
    assert_has page.html "It has 1.66 times the speed of Program 1 on 1 worker"
    assert_has page.html "passed every check: 1 of 3"
    jq '.rows[2].model = "pthreads"' "$sample" >bad.json
    expect_error 2 "entry 3 of 'rows' in bad.json has a bad 'model'" milu report bad.json -o page.html
    jq '.rows = []' "$sample" >bad.json
    expect_error 2 "0 rows" milu report bad.json -o page.html
}

test_an_interrupt_ends_the_program_and_leaves_no_file() {
    # shellcheck disable=SC2016
    start_milu lab leibniz --terms 1000 --launcher 'false {}' --report lab.html --export out \
        --program 'leibniz=sh -c "echo $$ >../started; exec sleep 60"'
    wait_until test -s ../started
    stop_milu TERM 143
    has_ended "$(<../started)" || fail "the program still runs"
    assert_files ""
}

test_refusals() {
    touch file
    expect_error 2 "choose from leibniz|" milu lab polygon --export out
    expect_error 2 "has no method" milu lab --program ./pi
    expect_error 2 "'simpson' is unknown" milu lab --program simpson=./pi
    expect_error 2 "no command" milu lab --program 'leibniz= '
    expect_error 2 "is not closed" milu lab --program "leibniz=./pi 'a"
    expect_error 2 "10^15" milu lab --terms 1e16
    expect_error 2 "no {}" milu lab --launcher srun
    expect_error 3 "is a file" milu lab --export file
    expect_error 3 "missing" milu lab --report missing/lab.html
    assert_files file
}

run_tests
