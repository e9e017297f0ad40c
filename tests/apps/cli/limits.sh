# shellcheck shell=bash
# What counts as memory and as disk, and which limit a refusal names.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"
# shellcheck source=tests/support/mock_machine.sh
source "$(dirname -- "$0")/../../support/mock_machine.sh"

cpu=(--device cpu --threads 1)

test_files_in_memory_count_as_memory() {
    need_mock_machine
    local type plan=(digits 1b "${cpu[@]}" --plan --json)
    for type in tmpfs ramfs; do
        MEMORY=4400 TYPE=$type expect 3 on_mock_machine "$MILU" "${plan[@]}" --scratch small/work
        assert_json '.fits == false'
        assert_has "$err" "for files that tmpfs or ramfs holds in memory"
        assert_has "$err" "available on the machine; close other programs, or put the files on a disk"
    done
    MEMORY=50000 expect 0 on_mock_machine "$MILU" "${plan[@]}" --scratch small/work
    # --memory caps the process alone.
    MEMORY=50000 expect 0 on_mock_machine "$MILU" "${plan[@]}" --scratch small/work --memory 1GB
}

test_an_output_in_memory_counts_as_memory() {
    need_mock_machine
    local plan=(digits 1b "${cpu[@]}" --plan --json) format
    MEMORY=3400 expect 0 on_mock_machine "$MILU" "${plan[@]}" -o /dev/null
    for format in text grouped; do
        MEMORY=3400 expect 3 on_mock_machine "$MILU" "${plan[@]}" -o small/pi --format $format
        assert_has "$err" "put the files on a disk"
    done
    MEMORY=3400 expect 3 on_mock_machine "$MILU" "${plan[@]}" -o small/pi --format ycd
    assert_has "$err" "put the files on a disk"
    MEMORY=370 expect_error 3 "put the files on a disk" on_mock_machine \
        bash -c '"$@" >small/pi' - "$MILU" digits 100m "${cpu[@]}"
}

test_a_plan_makes_room_for_its_files() {
    need_mock_machine
    local memory admitted=0
    for memory in 5600 6200 6800 7400 8000 9000; do
        MEMORY=$memory on_mock_machine "$MILU" digits 1b "${cpu[@]}" --plan --json \
            --scratch small/work -o small/pi >"$out" 2>"$err" && admitted=$((admitted + 1))
        assert_json "(.fits | not) or .memory_bytes + .disk_bytes <= ($memory + 100) * 1e6"
    done
    ((admitted >= 3)) || fail "only $admitted plans fit"
}

# The mock's free memory is what is left beside the file.
test_the_files_of_an_earlier_run_are_not_counted_twice() {
    need_mock_machine
    skip_if_sanitized "ASan has memory of its own"
    local run=("$MILU" digits 10m "${cpu[@]}" --plan --scratch small)
    MEMORY=30 expect 3 on_mock_machine "${run[@]}"
    MEMORY=30 expect 0 on_mock_machine \
        bash -c 'fallocate -l 50M small/milu-0123456789abcdef.limbs && "$@"' - "${run[@]}"
}

# refusals_name TEXT COMMAND...: every command that asks for much memory gives that advice.
refusals_name() {
    local command
    for command in "digits 1b" "digits 10t --scratch work" "kernel cubes --size 1b" \
        "stress --for 1s --threads 4096"; do
        # shellcheck disable=SC2086
        expect_error 3 "$1" "${@:2}" $command --device cpu
    done
}

test_a_refusal_names_the_machine_or_the_control_group() {
    need_mock_machine
    MEMORY=300 refusals_name "on the machine; close other programs" on_mock_machine "$MILU"
    GROUP=300 refusals_name "the control group's limit; give the job" on_mock_machine "$MILU"
    GROUP=300 expect_error 3 "control group" on_mock_machine "$MILU" 1b --memory 1GB
    GROUP=1000 expect_error 3 "are allowed; raise --memory" on_mock_machine "$MILU" 1b --memory 300MB
}

test_a_refusal_names_the_ulimit() {
    skip_if_sanitized "ASan needs terabytes of address space"
    ulimit -d 400000
    refusals_name "under 'ulimit -d'; raise that limit" milu
    ulimit -v 300000
    refusals_name "under 'ulimit -v'; raise that limit" milu
    expect_error 3 "under 'ulimit -v'" milu 1b --memory 1GB
}

test_a_set_takes_whole_blocks_and_inodes() {
    need_mock_machine
    local set=("$MILU" digits 10000 --format ycd --block-size 100 -o small/pi) room plan
    room=$((100 * $(getconf PAGESIZE)))
    for plan in "" --plan; do
        OPTIONS=size=$((room * 99 / 100)) expect 3 on_mock_machine "${set[@]}" $plan
        assert_has "$err" "the set of small/pi - 0.ycd needs"
        OPTIONS=nr_inodes=100 expect 3 on_mock_machine "${set[@]}" $plan
        assert_has "$err" "needs inodes for"
        # The folder itself has an inode.
        OPTIONS=size=$room,nr_inodes=101 expect 0 on_mock_machine "${set[@]}" $plan --json
    done
    assert_json ".disk_bytes == $room"
}

run_tests
