# shellcheck shell=bash
# The plan, and runs that cannot fit.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

script=$(realpath -- "$0")

test_a_plan_touches_nothing() {
    expect 0 milu digits 1m --device cpu --plan -o pi.txt --json
    assert_json '.fits and .device == "cpu" and .memory_bytes > 1e6 and .gpu_memory_bytes == 0
        and .disk_bytes == 1000002'
    assert_files ""
    expect 0 milu digits 1m --plan
    grep -qE '^memory +[0-9.]+ MiB$' "$out" || fail "no memory line"
}

test_a_plan_exits_3_where_the_run_would_be_refused() {
    expect 3 milu digits 10t --plan --json
    assert_json '.fits == false and .memory_bytes > 1e12 and has("error")'
    expect 3 milu digits 10t --plan
    grep -qE '^fits +no$' "$out" || fail "the plan was not printed"
    expect 3 milu digits 1000 --plan -o missing/pi.txt --json
    assert_json '.fits == false'
}

test_a_run_that_cannot_fit_is_refused() {
    expect_error 3 "10t digits" milu digits 10t
    expect_error 3 "1b digits" milu digits 1b --memory 64MiB
    expect 3 milu digits 100m --memory 16MiB -o pi.txt
    assert_files ""
}

test_trillions_of_digits_have_a_plan_in_six_gigabytes() {
    expect 3 milu digits 2.7t --device cpu --memory 6GB --scratch work --plan --json
    assert_json '.fits == false and .memory_bytes <= 6e9 and .disk_bytes > 2.7e12
        and .disk_bytes <= 7 * 2.7e12 and .moved_bytes > .disk_bytes'
    assert_has "$err" "its disk has"
    expect_error 3 "even with --scratch" milu digits 1t --device cpu --memory 16Mi --scratch work
    assert_files ""
}

# Without --as-if the disk is too small, and the plan is the one that stores least.
test_a_trillion_digits_take_little_disk_and_traffic() {
    local run=(1t --device cpu --memory 20Gi --scratch work --plan --json) threads
    local limits='.disk_bytes <= 5.2e12 and .moved_bytes <= 600e12 and .memory_bytes <= 20 * 1073741824'
    for threads in 2 64; do
        expect 0 milu "${run[@]}" --threads $threads --as-if
        assert_json "$limits"
    done
    expect 3 milu "${run[@]}" --threads 2
    assert_json "$limits"
}

test_ulimit_counts() {
    skip_if_sanitized "ASan needs terabytes of address space"
    ulimit -v 400000
    expect_error 3 "1b digits" milu digits 1b --threads 2
    expect 0 milu 1000 --threads 2
}

test_a_run_stays_within_its_plan() {
    skip_if_sanitized "ASan has memory of its own"
    local planned
    planned=$(milu digits 3m --threads 2 --plan --json | jq .memory_bytes)
    expect 0 milu digits 3m --threads 2 --json
    assert_json ".peak_memory_bytes <= $planned"
}

test_a_plan_splits_its_traffic() {
    expect 0 milu 100m --device cpu --memory 64Mi --scratch work --plan --as-if --json
    assert_json '.read_bytes + .written_bytes == .moved_bytes and .written_bytes > .disk_bytes
        and .read_bytes > .written_bytes'
}

test_memory_that_is_not_there_is_named() {
    expect 0 milu 1m --memory 1000Ti --plan --json
    assert_json '.warnings[0] | test("--memory is 1000 TiB, but this machine offers .*--as-if")'
    expect 0 milu 1m --memory 1000Ti -q --json
    assert_empty "$err"
}

test_a_plan_for_another_machine() {
    expect 0 milu 1t --plan --as-if --memory 8Ti --threads 384 -o /missing/pi.txt --json
    assert_json '.fits and .as_if and .threads == 384 and .device == "cpu" and .moved_bytes == 0
        and .memory_bytes > 3e12 and .memory_bytes < 6e12 and (has("warnings") | not)'
    expect 3 milu 1t --plan --as-if --memory 1Ti --threads 64
    assert_has "$err" "add --scratch DIR"
    expect 0 milu 1t --plan --as-if --memory 1Ti --threads 64 --scratch /missing/disk --json
    assert_json '.fits and .memory_bytes == 1099511627776 and .disk_bytes > 3e12'
    expect 0 milu 10b --plan --as-if --gpu-memory 22Gi --memory 128Gi --threads 16 --json
    assert_json '.device == "gpu" and .gpu_memory_bytes <= 22 * 1073741824 and .bus_bytes > 1e11'
    expect 0 milu 1t --plan --as-if --ranks 64 --memory 1Ti --threads 64 --json
    assert_json '.fits and .ranks == 64 and .memory_bytes < 2e11 and .sent_bytes > 1e12'
    assert_files ""
}

test_the_options_of_a_plan_need_one() {
    expect_error 2 "--time belongs to a plan" milu 1m --time
    expect_error 2 "--as-if belongs to a plan" milu at 1m --as-if
    expect_error 2 "mpirun -n 4 milu-mpi" milu 1m --ranks 4
    expect_error 3 "cannot use missing/work" milu at 1m --plan --scratch missing/work
    expect_error 2 "need a size" milu 1b --plan --as-if --ranks 4 --device gpu
}

# Sizes so small that the calibration is the run itself. bench/estimate holds larger ones to theirs.
test_a_plan_estimates_its_time() {
    expect 0 milu 300k --device cpu --plan --time --json
    assert_json '.estimated_seconds > 0 and .estimate.trial_digits == 300000'
    expect 0 milu at 1e6 --device cpu --plan --time --json
    assert_json '.estimated_seconds > 0 and .terms > 400000 and .terms < 400100 and (has("hex") | not)'
    expect 0 milu at 1e6 --plan --time
    grep -qE '^time +about ' "$out" || fail "no time"
    assert_files ""
}

test_an_estimate_measures_the_disks_and_leaves_them_alone() {
    skip_if_sanitized "ASan has memory of its own"
    mkdir -p work/milu-trial-0123456789abcdef/left-by-a-kill
    echo kept >work/milu-0123456789abcdef.limbs
    ulimit -f 40000 # so that the measurement is short
    expect 0 milu 2m --threads 1 --memory 13Mi --scratch work --scratch new --plan --time --json
    assert_json '.estimate | .read_bytes_per_second > 0 and .write_bytes_per_second > 0'
    assert_files "work work/milu-0123456789abcdef.limbs"
}

test_an_interrupted_estimate_leaves_nothing() {
    mkdir work
    start_milu 1b --device cpu --scratch work --plan --as-if --memory 1Ti --time --progress lines
    wait_until grep -q calibrate "$err"
    stop_milu TERM 143
    assert_files work
}

test_verify_has_a_plan_and_no_verdict() {
    milu 50k -q --base 16 -o hex.txt
    milu e 50k -q --format ycd --block-size 20k -o e
    expect 0 milu verify hex.txt --plan --time --json
    assert_json '.fits and .digits == 50000 and .base == 16 and .estimated_seconds > 0 and (has("ok") | not)'
    expect 0 milu verify hex.txt --quick --plan --json
    assert_json '.terms > 1.9 * 0.4 * 50000 and .terms < 2.1 * 0.4 * 50000'
    expect 3 milu verify e*.ycd --constant e --plan --memory 1Mi
    assert_has "$out" "50,000 decimal of e"
    grep -qE '^fits +no$' "$out" || fail "the plan was not printed"
    expect_error 2 "no use for --plan" milu verify hex.txt --plan --hash61 1
}

test_a_plan_says_how_far_the_checkpoints_are() {
    local samples step job before=0
    samples=$(dirname -- "$script")/../../checkpoints/1
    for step in series quotient root pi forecast parts; do
        cp -r "$samples/$step" $step
        job=$(sed -n 's/^job digits \([0-9]*\) base \([0-9]*\)$/\1 --base \2/p' \
            "$(find $step -name milu.checkpoint | head -n 1)")
        # shellcheck disable=SC2086
        expect 0 milu digits $job --scratch $step --plan --json
        [[ $step != parts ]] || before=0
        assert_json ".done > $before and .done < 1 and (.checkpoint == \"$step\" or \"$step\" == \"parts\")"
        before=$(jq .done "$out")
        diff -r "$samples/$step" $step
    done
    expect 0 milu digits 77 --scratch root --plan --json
    assert_json '(has("done") | not) and (.warnings[0] | test("another job"))'
    cp -r "$samples/sum" sum
    job=$(sed -n 's/^job at \([0-9]*\) count \([0-9]*\)$/\1 --count \2/p' sum/milu.checkpoint)
    # shellcheck disable=SC2086
    expect 0 milu at $job --scratch sum --plan
    grep -qE '^done +[0-9]+%, by the sum checkpoint' "$out" || fail "no progress"
}

run_tests
