# shellcheck shell=bash
# --scratch: spilling, resuming, and whose folder it is. The hashes are published ones.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

samples=$(realpath -- "$(dirname -- "$0")/../../checkpoints")
million=e87782d11eac8d992faca76ceb940433

# A run that spills. ASan's own memory would use up any cap, so there it only keeps checkpoints.
spilling=(digits 2m --device cpu --threads 1 --memory 13Mi --scratch work)
[[ ${MILU_SANITIZE:-0} == 0 ]] || spilling=(digits 150k --device cpu --threads 1 --scratch work)

listing() {
    (cd "$1" && find . -type f -exec md5sum {} + | sort && find . -printf '%p %T@\n' | sort)
}

test_success_removes_only_its_own_files() {
    mkdir work
    touch work/notes.txt work/milu-1.limbs work/milu-0123456789abcdef.limbs
    expect 0 milu digits 1m --scratch work -o pi.txt --json
    assert_json '.resumed == false and .peak_disk_bytes > 1e5' # a slow disk gets one checkpoint
    assert_md5 pi.txt $million
    assert_files "pi.txt work work/milu-1.limbs work/notes.txt"
}

test_the_output_cannot_take_a_name_of_the_folder() {
    mkdir work
    expect_error 2 "uses the name milu.checkpoint" milu digits 1000 --scratch work -o ./work/milu.checkpoint
    expect 0 milu digits 1000 --scratch work -o work/milu.txt
    assert_files "work work/milu.txt"
}

test_a_spilling_run_keeps_to_its_cap_and_its_plan() {
    skip_if_sanitized "ASan has memory of its own"
    local run=(digits 10m --threads 2 --memory 24Mi --scratch work --json) plan
    expect_error 3 "add --scratch DIR" milu digits 10m --memory 24Mi
    plan=$(milu "${run[@]}" --plan)
    assert_files ""
    expect 0 milu "${run[@]}"
    assert_json "$plan as \$plan | .hash61 == \"674276748858972329\" and .faults == 0
        and .peak_memory_bytes <= \$plan.memory_bytes and \$plan.memory_bytes <= 24 * 1048576
        and .peak_disk_bytes <= \$plan.disk_bytes and \$plan.disk_bytes <= 1.05 * .peak_disk_bytes
        and .peak_disk_bytes <= 5.2e7 and (.moved_bytes / \$plan.moved_bytes - 1 | fabs) < 0.05"
}

test_direct_io() {
    dd if=/dev/zero of=probe bs=4096 count=1 oflag=direct 2>/dev/null || skip "no direct I/O here"
    MILU_DIRECT_IO=1 expect 0 milu "${spilling[@]}" -o pi.txt
    cmp pi.txt <(milu digits "${spilling[1]}" -q | tr -d '\n')
}

# The moments are seeded shares of the time of a whole run. MILU_TEST_FULL=1 makes 50 kills.
test_kills_at_random_moments() {
    local wanted=3 kills=0 started micros delay
    [[ -z ${MILU_TEST_FULL:-} ]] || wanted=${MILU_TEST_KILLS:-50}
    milu digits "${spilling[1]}" -q -o right.txt
    started=${EPOCHREALTIME/[.,]/}
    expect 0 milu "${spilling[@]}" -o pi.txt
    micros=$((${EPOCHREALTIME/[.,]/} - started))
    RANDOM=${MILU_TEST_SEED:-1}
    while ((kills < wanted)); do
        rm pi.txt
        delay=$((micros * RANDOM / 32768))
        start_milu "${spilling[@]}" -o pi.txt
        sleep "${delay}e-6"
        trap - EXIT
        kill -KILL "$pid" 2>/dev/null || true
        { wait "$pid" && micros=$delay || kills=$((kills + 1)); } 2>/dev/null
        [[ -z ${MILU_TEST_FULL:-} ]] || echo "  $(grep -s ^step work/milu.checkpoint || echo step none)"
        expect 0 milu "${spilling[@]}" -o pi.txt
        assert_lacks "$err" "damaged"
        assert_lacks "$err" "fault"
        cmp pi.txt right.txt
        assert_files "pi.txt right.txt work"
    done
}

test_sigterm_leaves_a_run_that_resumes_with_other_settings() {
    skip_if_sanitized "ASan has memory of its own"
    start_milu digits 10m --threads 1 --scratch work -o pi.txt
    wait_until test -e work/milu.checkpoint
    kill -STOP "$pid"
    local before
    before=$(listing work)
    "$MILU" digits 10m --scratch work 2>refusal >/dev/null && fail "two runs shared a folder"
    assert_has refusal "in use by another run"
    assert_equal "$(listing work)" "$before"
    kill -CONT "$pid"
    stop_milu TERM 143

    before=$(listing work)
    expect_error 2 "another job (digits 10000000 base 10)" milu digits 10m --base 16 --scratch work
    expect_error 2 "another job" milu at 5 --scratch work
    assert_equal "$(listing work)" "$before"

    expect 0 milu digits 10m --threads 2 --memory 32Mi --scratch work -o pi.txt
    assert_has "$err" "resuming from the series checkpoint in work"
    assert_md5 pi.txt bc3234ae2e3f6ec7737f037b375eabec
}

test_version_1_checkpoints_resume() {
    local step
    milu 20000 -q -o right.txt
    for step in series quotient root pi forecast; do
        cp -r "$samples/1/$step" work
        expect 0 milu digits 20000 --scratch work -o pi.txt --json
        assert_json '.resumed and .damaged_checkpoints == 0 and .faults == 0'
        cmp pi.txt right.txt
        rmdir work
    done
    cp -r "$samples/1/sum" work
    expect 0 milu at 1e6 --scratch work --json
    assert_json '.resumed and .hex == "26c65e52cb459350"'
    rmdir work
}

test_a_damaged_checkpoint_is_reported() {
    cp -r "$samples/1/root" work
    sed -i 's/limbs 1/limbs 2/' work/milu.checkpoint
    expect 0 milu digits 20000 --scratch work
    assert_has "$err" "the checkpoint in work is damaged; going back to the one before it"
    assert_has "$err" "resuming from the quotient checkpoint"
    assert_prints "$(milu 20000 -q)"
}

test_a_later_version_is_left_alone() {
    cp -r "$samples/later" work
    expect_error 2 "a later milu" milu digits 20000 --scratch work
    diff -r "$samples/later" work
}

test_folders_that_cannot_serve() {
    touch file
    expect_error 3 "cannot use file for scratch" milu 1000 --scratch file
    expect_error 3 "cannot use no/such for scratch" milu 1000 --scratch no/such
    expect_error 3 "cannot use no/such for scratch" milu at 1 --scratch no/such
    ulimit -f 100
    expect_error 3 "raise 'ulimit -f'" milu digits 1m --scratch work 
    assert_files "file"
}

# Runs in a mount namespace of its own, on a disk with room for the scratch files alone.
small_disk() {
    mount -t tmpfs -o size="$1" none work
    "$MILU" "${@:2}" -o work/pi.txt 2>refusal || ls -A work >left
    "$MILU" "${@:2}" -o pi.txt 2>failure &
    until [[ -e work/milu.checkpoint ]]; do
        kill -0 $! || { cat refusal failure >&2 && exit 1; }
        sleep 0.002
    done
    while kill -0 $! 2>/dev/null; do cat /dev/zero >>work/filler 2>/dev/null || true; done
    wait $! || echo $? >code
    rm work/filler
    "$MILU" "${@:2}" -o pi.txt
}

test_a_small_disk_is_foreseen_and_a_full_one_survived() {
    skip_if_sanitized "the run is too short to fill its disk in time"
    mkdir work
    unshare -rm mount -t tmpfs none work 2>/dev/null || skip "no mount namespaces here"
    local size
    size=$(milu "${spilling[@]}" --plan --json | jq '.disk_bytes + 100000')
    MILU=$MILU expect 0 timeout 100 unshare -rm bash -ec "$(declare -f small_disk); small_disk $size ${spilling[*]}"
    assert_has refusal "in work, with the output, and its disk has"
    assert_equal "$(cat left code)" 3
    assert_has failure "No space left on device; make room, then run the same command to resume"
    assert_has "$err" "resuming"
    cmp pi.txt <(milu digits "${spilling[1]}" -q | tr -d '\n')
}

run_tests
