# shellcheck shell=bash
# milu bench.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

references=$(realpath -- "$(dirname -- "$0")/../../../bench/reference")
quick=(--threads 1 --repeat 1)

test_named_sizes_are_checked_and_saved_as_a_sweep() {
    expect 0 milu digits 20k --json
    local hash
    hash=$(jq .hash61 "$out")
    expect 0 milu bench --size 20k,1k --threads 1,2 -o b.json --csv b.csv --json
    assert_json ".command == \"bench\" and .skipped == [] and .runs[0].result == $hash
        and [.runs[] | [.size, .threads, .repeats]] == [[20000, 1, 3], [20000, 2, 3], [1000, 1, 3], [1000, 2, 3]]"
    assert_equal "$(jq -c '[.command, .format, .workload, has("comparison")]' b.json)" '["sweep",1,"digits",false]'
    assert_equal "$(wc -l <b.csv)" 5
    cp "$out" printed.json
    for file in b.json printed.json; do
        expect 0 milu report "$file" -o b.html
        assert_has b.html "This machine beside the reference machines"
    done
}

test_the_standard_sizes_stop_when_the_time_is_up() {
    skip_if_sanitized "a million digits would take long"
    expect 0 milu bench --for 2s --device cpu --repeat 1 -o b.json
    assert_has "$out" "skipped 10b on cpu, 1 thread: "
    assert_has "$out" "this machine  "
    assert_has "$out" "The references ran milu "
    cp b.json "$out"
    assert_json '.time_limit_seconds == 2 and .runs[0].size == 1e6 and .runs[0].median_seconds > 0
        and ([(.runs + .skipped)[] | select(.threads == 1).size] | sort) == [1e6, 1e7, 1e8, 1e9, 1e10]
        and all(.runs[]; .size < 1e9)'
}

test_a_size_past_the_memory_is_skipped() {
    expect 0 milu bench --size 1k,1t "${quick[@]}" --report b.html --json
    assert_json '[.runs[].size] == [1000] and [.skipped[].size] == [1e12]
        and (.skipped[0].note | startswith("1t digits need"))'
    assert_has b.html "1t digits: skipped ("
    expect_error 3 "nothing fitted (1t on cpu, 1 thread: " milu bench --size 1t "${quick[@]}" -o none.json
    assert_files b.html
}

test_every_reference_is_a_clean_bench_and_is_shown() {
    expect 0 milu bench --size 1m "${quick[@]}" --json
    local file
    for file in "$references"/*.json; do
        jq -e '.preset == "bench" and all(.runs[]; .status == "ok" and .result != null)' "$file" \
            >/dev/null || fail "$file is not a clean bench"
        assert_json "[.comparison.rows[] | select(.reference and .date == $(jq .date "$file"))
            | .median_seconds[]] | index($(jq '.runs[-1].median_seconds' "$file")) != null"
    done
    # shellcheck disable=SC2016
    assert_json '.runs[0].median_seconds as $own | .comparison | .sizes[0] == 1e6
        and (.rows[0].reference | not) and (.rows | length) > 1
        and all(.rows[]; .speed_size == 1e6 and (.speed * .median_seconds[0] / $own - 1 | fabs) < 1e-9)'
}

test_the_page_compares_with_the_fastest_setup() {
    expect 0 milu bench --size 1k --threads 1,2,3 --repeat 1 -o b.json
    jq '.machine.host = "<b>" | .runs[].size = 1e6 | .runs[0].median_seconds = 8
        | .runs[1] += {device: "gpu", threads: null, median_seconds: 0.5, size: 1e7}
        | .runs[2] += {device: "gpu", threads: null, median_seconds: 2}' b.json >card.json
    expect 0 milu report card.json b.json -o r.html --export files
    assert_has r.html "&#60;b&#62; beside the reference machines"
    assert_equal "$(sed -n 2p files/comparison.csv | tr -d '\r' | grep -o '^<b>,gpu,2,0.5,')" '<b>,gpu,2,0.5,'
    sed -n 3p files/comparison.csv | grep -q ',8,.*,0.25,1000000' || fail "the CPU is not at 0.25"
    expect 0 milu report card.json -o r.html --lang zh
    assert_has r.html "本机与参考机器的对比"
}

test_an_interrupt_writes_no_file() {
    start_milu bench --size 1k,100m "${quick[@]}" -o b.json
    wait_until test -e b.json.partial
    stop_milu INT 130
    assert_files ""
}

test_refusals() {
    expect_error 2 "--for" milu bench --for 0
    expect_error 2 "did you mean '--size 10m'" milu bench 10m
    expect_error 2 "did you mean '--report b.html'" milu bench b.html
    expect_error 2 "too large" milu bench --size 1e14
    expect 3 milu bench --device gpu:99
}

test_the_disks_are_measured_alone_and_together() {
    skip_if_sanitized "ASan has memory of its own"
    ulimit -f 40000 # so that the measurement is short
    mkdir a
    expect 0 milu bench disk --scratch a --scratch b --size 2m --memory 13Mi --threads 1 --json
    assert_json '[.scratch[].folder] == ["a", "b"] and .digits == 2e6 and .threads == 1
        and all(., .scratch[]; .read_bytes_per_second > 0 and .write_bytes_per_second > 0)
        and (.bound_by == "disk") == (.estimate.disk_seconds > .estimate.arithmetic_seconds)
        and (.estimate.disk_seconds * ([.read_bytes_per_second, .write_bytes_per_second] | max) >= .moved_bytes)'
    expect 0 milu bench disk --scratch a --size 2m --memory 13Mi --threads 1
    grep -qE '^So the (disk|arithmetic) binds' "$out" || fail "no verdict"
    assert_files a
}

test_bench_disk_says_what_it_lacks() {
    expect_error 2 "add --scratch DIR" milu bench disk
    expect_error 2 "milu bench disk" milu bench --scratch a
    expect_error 2 "no use for --report" milu bench disk --scratch a --report r.html
    expect_error 2 "need no disk" milu bench disk --scratch a --size 1m --device cpu
    expect_error 3 "cannot measure in missing/a" milu bench disk --scratch missing/a --size 1b --memory 1Gi --device cpu
    assert_files ""
}

run_tests
