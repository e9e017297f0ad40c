#!/usr/bin/env bash
# split, work and merge.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# Leaves the four tasks of a job in `tasks`, and their sums in `sums`.
prepare() {
    milu split at 3708 --tasks 4 >tasks
    milu work -q tasks >sums
}

test_same_bits_as_one_process() {
    local job count
    for job in "at 1 --count 256" "at 100k" "estimate leibniz --terms 1" \
        "estimate midpoint --terms 100,001" "estimate trapezoid --terms 50000" \
        "estimate halton --terms 16000" "estimate montecarlo --terms 99999 --seed 18446744073709551615"; do
        read -r -a words <<<"$job"
        milu "${words[@]}" -q >whole
        for count in 1 3 200; do
            milu split "${words[@]}" --tasks "$count" | milu work -q | sort -k 7 >sums
            assert_equal "$(wc -l <sums)" "$count"
            expect 0 milu merge sums
            cmp "$out" whole
        done
    done
}

test_lines_of_version_1() {
    cat >tasks <<'END'
milu1 task at:1000:16:153 0/3 0 138 9a0762467f7ef8cc
milu1 task at:1000:16:153 1/3 138 276 725126e8ba156895
milu1 task at:1000:16:153 2/3 276 415 765de9a18d1f4b23
END
    cat >sums <<'END'
milu1 sum at:1000:16:153 0/3 0 138 b9d5581df94215697d1366421162a65be839620 ff3e73a2a5348189
milu1 sum at:1000:16:153 1/3 138 276 eb076ad9a5e6ea96b340dd366ff9df56f4e4038 4797dd254860faa5
milu1 sum at:1000:16:153 2/3 276 415 8fc25912114c372c67b54e3f3100c1eab2534b0 49e2bc7aadd7d227
END
    cmp sums <(milu work -q tasks)
    expect 0 milu merge sums
    assert_prints "$(milu at 1000 -q)"
    cat >sums <<'END'
milu1 sum montecarlo:10000:7 0/2 0 5 0000000000000fbc00000000000000000000000000000000 48d5972a1ae8ee4e
milu1 sum montecarlo:10000:7 1/2 5 10 0000000000000ed900000000000000000000000000000000 509464951585c010
END
    cmp sums <(milu split estimate montecarlo --terms 10k --seed 7 --tasks 2 | milu work -q)
}

test_repeats_count_once() {
    prepare
    expect 0 milu merge sums - sums --json < <(tac sums)
    assert_json '.hex == "6ffeafe28ed61ee7" and .position == 3708 and .repeats == 8'
}

test_repeats_that_disagree() {
    # Task 1 above, with another sum and the checksum to match.
    echo 'milu1 sum at:1000:16:153 1/3 138 276 eb076ad9a5e6ea96b340dd366ff9df56f4e4030 0ea52149db9cfa54' >sums
    milu split at 1000 --tasks 3 | milu work -q >>sums
    expect_error 1 "repeats disagree for task 1 at units [138, 276)" milu merge sums
    expect 1 milu merge sums --skip-damaged --json
    assert_json '.disputed == [[1, 1]] and .hex == null'
}

test_missing_tasks() {
    milu split at 1000 --tasks 20 | milu work -q | sed '1d; 3,5d; 7d; 9d; 11,12d; 20d' >sums
    expect_error 1 "task 0 at units [0, 20), tasks 2 to 4 at units [41, 103)" milu merge sums
    assert_has "$err" "and 3 more"
    expect 1 milu merge sums --json
    assert_json '.missing == [[0, 0], [2, 4], [6, 6], [8, 8], [10, 11], [19, 19]]'
    expect_error 1 "there are no sums" milu merge /dev/null

    expect 0 milu split at 1000 --done sums
    assert_has "$err" "11 of 20 tasks are done"
    milu work -q "$out" >>sums
    expect 0 milu merge sums --json
    assert_json '.repeats == 0'
    expect_error 2 "line 1: the line is from another job" milu split at 1001 --done sums
}

test_damaged_lines() {
    prepare
    local line
    line=$(sed -n 3p sums)
    for damaged in "${line/ 2\// 1/}" "${line:0:50}" "${line}0" "${line:0:40}x${line:41}" \
        "$(printf '%02000d' 0)"; do
        (head -n 2 sums && echo "$damaged" && tail -n 2 sums) >bad
        expect_error 2 "bad, line 3: " milu merge bad
        expect 0 milu merge bad --skip-damaged --json
        assert_json '.hex == "6ffeafe28ed61ee7" and .damaged == 1'
    done
    expect_error 2 "line 1: this is not a sum line" milu merge /dev/zero
    expect_error 2 "this is a task line, which is for milu work" milu merge tasks
    expect_error 2 "this is a sum line, which is for milu merge" milu work sums
    expect_error 2 "newer milu" milu merge <<<'milu2 sum cee7b7a407c84af8'
}

test_lines_of_another_job() {
    prepare
    for other in "3709 --tasks 4" "3708 --tasks 5" "3708 --count 8 --tasks 4"; do
        read -r -a words <<<"$other"
        (cat sums && milu split at "${words[@]}" | milu work -q) >mixed
        expect_error 2 "mixed, line 5: the line is from another job" milu merge mixed --skip-damaged
    done
}

test_files_as_people_save_them() {
    prepare
    (printf '\xef\xbb\xbf' && sed 's/$/\r/' sums) >windows
    tr '\n' '\r' <sums >mac
    sed 's/^/1234\t/; s/$/\t\n/' sums | head -c -3 >streaming
    for file in windows mac streaming; do
        expect 0 milu merge "$file"
        assert_prints 6ffeafe28ed61ee7
    done
    echo junk >>windows
    expect_error 2 "windows, line 5: " milu merge windows
    iconv -t UTF-16 sums >wide
    expect_error 2 "wide is in UTF-16" milu merge wide --skip-damaged
    expect_error 3 "cannot open absent" milu merge absent
    expect_error 3 "Is a directory" milu merge .
}

test_one_task() {
    prepare
    expect 0 milu work --task 2 tasks
    assert_prints "$(sed -n 3p sums)"
    expect 0 milu work --task 0 --json <tasks
    assert_json ".lines == [\"$(head -n 1 sums)\"] and .device == \"cpu\""
    expect_error 2 "there is no task 4" milu work --task 4 tasks
}

test_usage() {
    expect_error 2 "split needs --tasks" milu split at 1
    expect_error 2 "the most is 10m" milu split at 1 --tasks 1t
    expect_error 2 "choose from at|estimate" milu split digits 100 --tasks 2
    expect_error 2 "cannot be split" milu split estimate polygon --tasks 2
    expect_error 2 "--threads is no part of a task" milu split at 1 --threads 2 --tasks 2
    expect 0 milu split at 1 --tasks 2 --json
    assert_json '.tasks == 2 and (.lines | length) == 2'
}

test_closed_and_full_outputs() {
    milu split at 1t --tasks 10m 2>"$err" | head -n 1 >tasks
    assert_equal "${PIPESTATUS[0]}" 141
    assert_empty "$err"
    milu split at 1t --tasks 1 | timeout 20 "$MILU" work --threads 1 | true
    assert_equal "${PIPESTATUS[1]}" 141
    milu split at 1 --tasks 1 | milu work >/dev/full 2>"$err" || assert_equal $? 3
    assert_has "$err" "No space left"
}

run_tests
