# shellcheck shell=bash
# What one system stores, each of the others opens. They are MILU, and the launchers on the lines of
# PORTS.
# shellcheck source=tests/ports/runs.sh
source "$(dirname -- "$0")/runs.sh"

mapfile -t systems <<<"$MILU"$'\n'"${PORTS:?}"

# for_each_pair WRITE READ: runs WRITE on each system, and then READ on each other, on a copy.
for_each_pair() {
    local writer reader
    for writer in "${systems[@]}"; do
        mkdir "${writer##*/}" && cd "${writer##*/}" || return
        MILU=$writer "$1"
        cd ..
        for reader in "${systems[@]}"; do
            [[ $reader != "$writer" ]] || continue
            cp -r "${writer##*/}" copy && cd copy || return
            MILU=$reader "$2"
            cd .. && rm -r copy
        done
    done
}

write_checkpoint() {
    kill_at_checkpoint work digits $count
}

read_checkpoint() {
    resume work digits $count
}

test_checkpoints() {
    for_each_pair write_checkpoint read_checkpoint
}

write_tasks() {
    milu split at 722 --tasks 3 -q >tasks.txt
    milu work tasks.txt --task 0 -q >sums.txt
}

read_tasks() {
    milu split at 722 --done sums.txt -q | cmp - <(tail -n 2 tasks.txt)
    tail -n 2 tasks.txt | milu work -q >more.txt
    expect 0 milu merge sums.txt more.txt
    assert_prints e0b4482a48420046
}

test_task_and_sum_lines() {
    for_each_pair write_tasks read_tasks
}

write_ycd() {
    expect 0 milu digits 25k --format ycd --block-size 10k -o pi
}

read_ycd() {
    expect 0 milu verify ./*.ycd
    expect 0 milu convert ./*.ycd -o -
    assert_prints "$("${systems[0]}" 25k -q)"
}

test_ycd_sets() {
    for_each_pair write_ycd read_ycd
}

run_tests
