# shellcheck shell=bash
# milu sweep. A stand-in launcher answers for milu-mpi where a test needs exact times or bad results.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# answers "SECONDS HEX"...: the launcher gives these in turn, and logs its arguments.
answers() {
    printf '%s\n' "$@" >answers
    cat >launcher <<'END'
echo "$*" >>calls
read -r seconds hex < <(sed -n "$(wc -l <calls)p" answers)
[[ $seconds == hang ]] && exec sleep 60
echo "a banner"
echo "{\"hex\": \"$hex\", \"seconds\": {\"compute\": $seconds}}"
END
}

test_table_csv_json_and_page_agree() {
    expect 0 env PATH=/nonexistent "$MILU" sweep estimate midpoint --size 100k,1m --threads 1,2 \
        --repeat 3 -o sweep.json --csv sweep.csv --report page.html
    cp "$out" table
    cp sweep.json "$out"
    assert_json '.format == 1 and [.runs[] | [.size, .threads]] == [[1e5,1], [1e5,2], [1e6,1], [1e6,2]]
        and all(.runs[]; .repeats == 3 and .min_seconds <= .median_seconds
                         and .median_seconds <= .max_seconds and .efficiency > 0)
        and .runs[3].speedup == .runs[2].median_seconds / .runs[3].median_seconds'
    assert_equal "$(jq -Rc 'split(",") | [.[1, 2, 6, 7, 8] | tonumber]' <(tail -n +2 sweep.csv))" \
        "$(jq -c '.runs[] | [.size, .threads, .median_seconds, .speedup, .efficiency]' sweep.json)"
    local median unit speedup
    while read -r _ _ _ _ _ _ median unit _ speedup _; do
        grep -F ">$median $unit<" page.html | grep -qF ">$speedup<" || fail "no $median in the page"
    done < <(tail -n +2 table)
    expect 0 env PATH=/nonexistent "$MILU" report sweep.json -o again.html
    cmp page.html again.html
}

test_every_kind_of_workload() {
    local once=(--threads 1 --repeat 1 --json)
    expect 0 milu sweep digits 5 --size 1000 "${once[@]}"
    assert_json '.workload == "digits" and .runs[0].result == "989907357433747996"'
    expect 0 milu sweep at --count 8 --size 1,13 "${once[@]}"
    assert_json '[.runs[].result] == ["243f6a88", "08d31319"]'
    expect 0 milu sweep kernel integral --size 1024 "${once[@]}"
    assert_json '.runs[0] | .size == 1024 and .status == "ok" and .kernel_seconds > 0'
    expect 0 milu sweep estimate leibniz --terms=9999 "${once[@]}"
    assert_json '.runs[0] | .size == 9999 and .error > 1e-4 and .error < 1.001e-4'
    expect 0 milu sweep --size 1k --json
    assert_json '.workload == "estimate midpoint" and .runs[0].threads == 1'
}

test_medians_leave_out_the_warm_up() {
    answers "99 ab" "8 ab" "20 ab" "7 ab" "99 ab" "5 ab" "1 ab" "4 ab"
    expect 0 milu sweep at 7 --ranks 1,4 --repeat 3 --launcher 'bash launcher "-n {}"' --json
    assert_json '[.runs[] | [.median_seconds, .min_seconds, .max_seconds, .speedup, .efficiency]]
        == [[8, 7, 20, 1, 1], [4, 1, 5, 2, 0.5]]'
    assert_has calls "milu-mpi at 7 --device cpu --threads 1 --expect-ranks 4 --json"
    assert_equal "$(grep -c '^-n 4 ' calls)" 4
}

test_a_wrong_point_is_marked_and_fails_the_sweep() {
    answers "1 ab" "1 ab" "1 ab" "1 cd" "1 ab" "1 ab"
    expect 1 milu sweep at 7 --ranks 1,2,1 --repeat 1 --launcher 'bash launcher {}' --json --csv a.csv
    assert_json '[.runs[].status] == ["ok", "wrong", "ok"] and .runs[1].speedup == null
        and (.error | contains("its hex is cd"))'
    assert_has a.csv ",wrong,"
    expect 1 milu sweep digits 1000 --threads 1 --inject-fault series
    assert_has "$out" "wrong: its checks caught a fault"
}

test_a_slow_point_is_cut_short_and_the_sweep_goes_on() {
    expect 0 milu sweep estimate leibniz --size 100t,1k --threads 1 --time-limit 0.5 --json
    assert_json '[.runs[].status] == ["timeout", "ok"] and .runs[0].median_seconds == null'
    answers hang
    expect 0 milu sweep at 7 --ranks 1 --launcher 'bash launcher {}' --time-limit 0.2
    assert_has "$out" "timeout: cut short after 200 ms"
}

test_more_threads_than_cores() {
    local core
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    expect 0 taskset -c "$core" "$MILU" sweep at 1000 --threads 1,2 --repeat 1 --json
    assert_json '[.runs[].status] == ["ok", "oversubscribed"] and .runs[1].speedup > 0'
}

test_an_illegal_launch_is_marked() {
    export ASAN_OPTIONS=detect_leaks=0 # PoCL keeps its compiler
    milu estimate midpoint --terms 1k --device opencl >/dev/null 2>&1 || skip "no OpenCL device"
    expect 0 milu sweep estimate midpoint --terms 1k --device opencl --grid 2 --block 1m,4 --repeat 1 --json
    assert_json '[.runs[] | [.status, .speedup]] == [["illegal", null], ["ok", 1]]'
}

test_real_ranks() {
    [[ -x $MILU-mpi ]] || skip "no milu-mpi"
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_oob_tcp_if_include=lo ASAN_OPTIONS=detect_leaks=0
    expect 0 milu sweep at 722 --ranks 3 --repeat 1 --json
    assert_json '.runs[0] | .ranks == 3 and .mpi and .result == "e0b4482a48420046"'
}

test_the_launcher_gets_every_cpu_under_omp_proc_bind() {
    answers "1 ab" "1 ab"
    echo "grep Cpus_allowed_list /proc/self/status >cpus" >>launcher
    OMP_PROC_BIND=true expect 0 milu sweep at 7 --ranks 2 --repeat 1 --launcher 'bash launcher {}'
    assert_equal "$(<cpus)" "$(grep Cpus_allowed_list /proc/self/status)"
}

test_a_launcher_that_fails_is_quoted_whole() {
    printf '%s\n' "printf -- '------\\nno such\\nnode %s\\n\\nmore' x$(printf '密率%.0s' {1..60}) >&2" "exit 1" >launcher
    expect 3 milu sweep at 7 --ranks 1 --launcher 'bash launcher {}' --json
    assert_json '.runs[0].note | contains("no result: no such node x密率") and test("[密率]…$")'
    cp "$MILU" alone
    expect 3 env PATH=/nonexistent ./alone sweep at 7 --ranks 1
    assert_has "$err" "milu-mpi was not found beside milu or on PATH; install MPI and build it"
}

test_text_stays_text_in_csv() {
    printf '%s\n' "echo '{\"error\": \"=1+1,\\\"x\\\"\"}'" "exit 3" >launcher
    expect 3 milu sweep at 7 --ranks 1 --launcher 'bash launcher {}' --csv -
    assert_has "$out" ",\"'=1+1,\"\"x\"\"\",at,"
    assert_equal "$(wc -l <"$out")" 2
}

test_an_interrupt_leaves_no_file() {
    start_milu sweep estimate leibniz --terms 100t --threads 1 --csv a.csv
    wait_until test -e a.csv.partial
    stop_milu TERM 143
    assert_files ""
}

test_refusals() {
    local many
    many=$(seq -s, 64)
    expect_error 2 "choose from estimate|kernel|at|digits" milu sweep verify pi.txt
    expect_error 2 "method" milu sweep estimate simpson
    expect_error 2 "needs N" milu sweep digits
    expect_error 2 "no parallel work" milu sweep estimate polygon
    expect_error 2 "position" milu sweep at --size 1,1000t
    expect_error 2 "--nonsense" milu sweep at --size 1 --nonsense
    expect_error 2 "add --device gpu" milu sweep --device cpu --block 10
    expect_error 2 "more than 4096 points" milu sweep at --size "$many" --threads "$many" --ranks 1,2
    expect_error 2 "no {}" milu sweep at 1 --ranks 1 --launcher srun
    # shellcheck disable=SC2016
    expect_error 2 "one plain command" milu sweep at 1 --ranks 1 --launcher '$(touch ran) {}'
    expect_error 3 "milu: " milu sweep at 1 --device gpu:99
    expect_error 3 "missing" milu sweep at 1 --csv a.csv --report missing/page.html
    assert_files ""
}

run_tests
