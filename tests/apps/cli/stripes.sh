# shellcheck shell=bash
# Several --scratch folders: how files are spread, and what a wrong set of folders is told.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

samples=$(realpath -- "$(dirname -- "$0")/../../checkpoints")
both=(--scratch a --scratch b)
spilling=(digits 2m --device cpu --threads 1 --memory 13Mi)

listing() {
    find . -type f -exec md5sum {} + | sort
    find . -type d | sort
}

# Leaves the last checkpoint of `milu ARGUMENT...`, whose digits cannot be delivered.
leave_run() {
    milu "$@" >/dev/full 2>"$err" && fail "the run succeeded"
    assert_has "$err" "cannot write standard output"
}

# refused CODE TEXT ARGUMENT...: and nothing has changed.
refused() {
    local before
    before=$(listing)
    expect_error "$1" "$2" milu "${@:3}"
    assert_equal "$(listing)" "$before"
}

resumes() {
    expect 0 milu digits 100k "$@" --json
    assert_json ".resumed and .damaged_checkpoints == 0 and .faults == 0
        and .hash61 == \"1702273192524705022\""
}

# assert_share FOLDER LEAST MOST: in percent of the bytes in a and b.
assert_share() {
    local share=$((100 * $(cat "$1"/* | wc -c) / $(cat a/* b/* | wc -c)))
    ((share >= $2 && share <= $3)) || fail "$1 holds $share%"
}

test_two_folders_hold_half_each_while_a_run_spills() {
    skip_if_sanitized "ASan has memory of its own"
    start_milu digits 10m --threads 2 --memory 24Mi "${both[@]}" -o pi.txt --json
    wait_until test -e a/milu.checkpoint
    kill -STOP "$pid"
    assert_share a 40 60
    "$MILU" digits 10m "${both[@]}" 2>"$scratch/refusal" && fail "two runs shared their folders"
    assert_has "$scratch/refusal" "a is in use by another run"
    stop_milu KILL 137 2>/dev/null
    expect 0 milu digits 10m --threads 2 --memory 24Mi "${both[@]}" -o pi.txt --json
    assert_json '.resumed and .faults == 0 and .peak_memory_bytes <= 24 * 1048576'
    assert_md5 pi.txt bc3234ae2e3f6ec7737f037b375eabec
    assert_files "a b pi.txt"
}

test_direct_io_and_verify() {
    skip_if_sanitized "ASan has memory of its own"
    dd if=/dev/zero of=pi.txt bs=4096 count=1 oflag=direct 2>/dev/null || skip "no direct I/O here"
    milu digits 2m -q -o pi.txt
    MILU_DIRECT_IO=1 expect 0 milu verify pi.txt --device cpu --threads 1 --memory 16Mi "${both[@]}"
    assert_files "a b pi.txt"
}

test_version_2_checkpoints_resume_in_either_order() {
    cp -r "$samples"/2/* .
    resumes "${both[@]}"
    assert_files "a b"
    cp -r "$samples"/2/* .
    resumes --scratch b --scratch a
    assert_has "$err" "swapped; taking them in the run's own order, a and b"
    cp -r "$samples"/2/* .
    mv a renamed
    resumes --scratch c --scratch renamed --scratch b
    assert_has "$err" "not using c"
    assert_files "b renamed"
}

test_a_wrong_folder_is_named_and_nothing_is_lost() {
    local run=(digits 100k)
    leave_run "${run[@]}" --scratch c --scratch other
    leave_run "${run[@]}" "${both[@]}"
    assert_share a 40 60
    refused 3 "striped over a and b, but b is missing" "${run[@]}" --scratch a
    refused 3 "striped over a and b, but a is missing" "${run[@]}" --scratch b
    refused 3 "but a is missing" at 5 --scratch b
    refused 2 "but other is a folder of another run" "${run[@]}" --scratch a --scratch other
    refused 2 "a holds the checkpoint of another job" digits 5 "${both[@]}"
    for folder in a b; do
        mv $folder away
        refused 3 "but $folder does not exist" "${run[@]}" "${both[@]}"
        mkdir $folder
        refused 3 "but $folder has none of its files" "${run[@]}" "${both[@]}"
        refused 3 "but $folder has none of its files" "${run[@]}" "${both[@]}" --plan
        cp away/milu.[cs]* $folder
        refused 3 "$folder lacks its part of milu-" "${run[@]}" "${both[@]}"
        rm -r $folder
        mv away $folder
    done
    mv a/milu.stripes .
    refused 3 "a/milu.stripes is missing" "${run[@]}" "${both[@]}"
    mv milu.stripes a
    resumes "${both[@]}"
    resumes --scratch c --scratch other
    assert_files "a b c other"
}

test_a_damaged_stripe_is_found() {
    cp -r "$samples"/2/* .
    printf x | dd of="$(echo b/*.limbs)" bs=1 seek=9000 conv=notrunc 2>/dev/null
    expect 0 milu digits 100k "${both[@]}" --json
    assert_json '.damaged_checkpoints == 2 and .hash61 == "1702273192524705022"'
    assert_files "a b"
}

# Earlier releases took the last of several folders, so that is where their checkpoints are.
test_a_checkpoint_of_one_folder_resumes_in_several() {
    local step folder
    milu 20000 -q -o right.txt
    for folder in a b; do
        for step in series root forecast parts; do
            rm -rf a b
            cp -r "$samples/1/$step" $folder
            expect 0 milu digits 20000 "${both[@]}" -o pi.txt --json
            assert_json '.resumed and .damaged_checkpoints == 0 and .faults == 0'
            cmp pi.txt right.txt
            assert_files "a b pi.txt right.txt"
        done
        cp "$samples"/1/sum/* $folder
        expect 0 milu at 1e6 "${both[@]}" --json
        assert_json '.resumed and .hex == "26c65e52cb459350"'
    done
    cp "$samples"/1/root/* a
    cp "$samples"/1/pi/* b
    refused 2 "a and b each hold a checkpoint" digits 20000 "${both[@]}"
}

test_a_folder_given_twice_counts_once_and_one_inside_another_serves() {
    ln -s a link
    leave_run digits 100k --scratch a --scratch link --scratch ./a/
    assert_equal "$(head -1 a/milu.checkpoint)" "milu checkpoint 1"
    resumes --scratch a --scratch a/inner
    assert_files "a a/inner link"
}

test_limits() {
    local many=() i
    for i in {1..16}; do many+=(--scratch "$i"); done
    refused 2 "give at most 16 folders" digits 100k "${many[@]}" --scratch 17
    refused 2 "uses the name milu.stripes" digits 100k "${both[@]}" --scratch . -o milu.stripes
    (ulimit -n 100 && refused 3 "raise 'ulimit -n'" digits 100k "${many[@]}")
    (ulimit -Sn 100 && expect 0 milu digits 100k "${many[@]}")
    ulimit -f 400
    refused 3 "raise 'ulimit -f'" digits 1m --scratch a
    expect 0 milu digits 1m "${both[@]}" --json
}

# Runs the function in a mount namespace of its own, where a and b are disks of the sizes given.
on_disks() {
    mkdir a b
    unshare -rm mount -t tmpfs none a 2>/dev/null || skip "no mount namespaces here"
    timeout 100 unshare -rm bash -euc "$(declare -f; declare -p MILU out err both spilling)
        mount -t tmpfs -o size=$2 none a; mount -t tmpfs -o size=$3 none b; $1"
}

room_decides() {
    leave_run digits 1m "${both[@]}"
    assert_share a 70 80
    rm a/* b/*
    refused 3 "in a and b and their disks have" digits 100m "${both[@]}"
    mkdir b/1 b/2
    refused 3 "in b/1 and b/2 and their disk has 10.0 MiB free" digits 5m --scratch b/1 --scratch b/2
    refused 3 "in b/1 and b/2, with the output," digits 3.5m --scratch b/1 --scratch b/2 -o b/pi.txt
    expect 0 milu digits 3.5m --scratch b/1 --scratch b/2 --json
}

test_shares_follow_the_room_and_a_disk_counts_once() {
    on_disks room_decides 30m 10m
}

fills_up() {
    cat /dev/zero >b/filler 2>/dev/null || true
    refused 3 "in b and its disk has 0 B" digits 1m "${both[@]}"
    rm b/filler
    start_milu "${spilling[@]}" "${both[@]}" -o pi.txt
    until [[ -e a/milu.checkpoint ]] || has_ended "$pid"; do sleep 0.002; done
    until has_ended "$pid"; do cat /dev/zero >>b/filler 2>/dev/null || true; done
    trap - EXIT
    assert_has "$err" " b/milu-"
    assert_has "$err" "No space left on device; make room, then run the same command to resume"
    cat /dev/zero >>b/filler 2>/dev/null || true
    refused 3 "in b and its disk has" "${spilling[@]}" "${both[@]}" -o pi.txt
    rm b/filler
    expect 0 milu "${spilling[@]}" "${both[@]}" -o pi.txt
    assert_has "$err" "resuming"
    cmp pi.txt <(milu digits 2m -q | tr -d '\n')
}

test_a_full_disk_is_named_and_survived() {
    skip_if_sanitized "the run is too short to fill its disk in time"
    on_disks fills_up 10m 10m
}

run_tests
