# shellcheck shell=bash
# Closed standard streams, and file systems that report errors late or cannot sync.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"
# shellcheck source=tests/support/streams.sh
source "$(dirname -- "$0")/../../support/streams.sh"

samples=$(realpath -- "$(dirname -- "$0")/../../checkpoints/1")
quota="Disk quota exceeded"

test_a_notice_never_lands_in_a_file() {
    local closed
    milu 20000 -q -o right.txt
    for closed in 0 1 2 "0 1" "0 2" "1 2" "0 1 2"; do
        cp -r "$samples/root" work
        expect 0 closing "$closed" milu digits 20000 --scratch work -o pi.txt
        cmp pi.txt right.txt
        rm -d pi.txt work
    done
}

test_a_closed_stream_is_still_an_error() {
    expect_error 3 "standard output: Bad file" closing 1 milu 1000 --scratch work
    assert_files ""
    expect_error 3 "standard output: Bad file" closing 1 milu at 1
    expect_error 3 "standard output: Bad file" closing 1 milu 10 -o pi.txt --json
    expect_error 3 "cannot write /dev/stdout" closing 1 milu 10 -o /dev/stdout
    expect 3 closing 2 milu 10 -o /dev/stderr
    expect_error 3 "standard input: Bad file" closing 0 milu verify -
    expect_error 3 "standard input: Bad file" closing 0 milu work
    expect 0 closing 1 milu 10 -o /dev/null
}

test_standard_output_fails_at_close() {
    local command
    milu 1000 -q -o pi.txt
    milu split at 1000 --tasks 2 -q >tasks
    milu work tasks -q >sums
    for command in "1000" "1000 --json" "1000 --format grouped" "1000 -o /dev/stdout" "1000 --plan" \
        "at 1" "verify pi.txt" "show pi.txt --from 1" "search 14 pi.txt" "stats pi.txt" \
        "estimate leibniz --terms 10" "split at 1000 --tasks 2" "work tasks" "merge sums" --help; do
        # shellcheck disable=SC2086
        expect_error 3 "$quota" over_quota "$MILU" $command
    done
    head -c 11000000 /dev/zero | tr '\0' 7 >long.txt
    expect 3 over_quota "$MILU" show long.txt --from 1 --count 11m
    assert_has "$err" "$quota"
}

test_a_file_fails_at_close() {
    local failing=(on_network_disk "FAIL_CLOSE=new*" "$MILU")
    local sweep=(sweep estimate leibniz --terms 10 --threads 1 -q)
    milu 1000 -q -o pi.txt
    echo old >new
    expect_error 3 "new: $quota" "${failing[@]}" 1000 -o new
    expect_error 3 "new: $quota" "${failing[@]}" stats pi.txt --report new
    for option in -o --csv; do
        expect 3 "${failing[@]}" "${sweep[@]}" $option new
        assert_has "$err" "new: $quota"
    done
    assert_equal "$(<new)" old
    for block in 0 1 2; do
        expect_error 3 "pi - $block.ycd: $quota" on_network_disk "FAIL_CLOSE=pi - $block.*" \
            "$MILU" 300 --format ycd --block-size 100 -o pi
    done
    expect_error 3 "/dev/null: $quota" on_network_disk FAIL_CLOSE=null "$MILU" 1000 -o /dev/null
    assert_files "new pi.txt"
}

test_a_checkpoint_fails_at_close() {
    local name
    for name in "*.limbs" "*.draft"; do
        expect_error 3 "$quota" on_network_disk "FAIL_CLOSE=$name" "$MILU" 20000 --scratch work
        assert_files work
    done
}

test_checkpoints_outlast_a_result_that_was_lost() {
    local command
    milu 20000 -q -o pi.txt
    for command in "digits 20000" "digits 20000 --json" "at 1000" "verify pi.txt"; do
        # shellcheck disable=SC2086
        expect_error 3 "$quota" over_quota "$MILU" $command --scratch work
        # shellcheck disable=SC2086
        expect 0 milu ${command% --json} --scratch work --json
        assert_json .resumed
        rmdir work
    done
    expect 3 closing 1 milu at 1000 --scratch work
    [[ -e work/milu.checkpoint ]] || fail "the checkpoint is gone"
}

test_a_folder_that_cannot_be_synced() {
    local einval=(on_network_disk FAIL_FOLDER_SYNC=22 "$MILU")
    local eio=(on_network_disk FAIL_FOLDER_SYNC=5 "$MILU")
    expect 0 "${einval[@]}" 20000 --scratch work -o pi.txt
    expect 0 "${einval[@]}" verify pi.txt --scratch work
    expect 0 "${einval[@]}" at 1 --scratch work
    assert_files "pi.txt work"
    expect_error 3 "Input/output error" "${eio[@]}" 20000 --scratch work
    expect_error 3 "Input/output error" "${eio[@]}" 20000 -o pi.txt
}

run_tests
