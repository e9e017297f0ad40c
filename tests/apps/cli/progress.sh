# shellcheck shell=bash
# What a run tells a log while it works.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

stamp='^milu: \[[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8} \+0:0[0-9]:[0-9]{2}\] '

has_line() {
    grep -qE "$stamp$1" "$err"
}

assert_line() {
    has_line "$1" || fail "no line '$1'"
}

test_lines_tell_the_plan_the_phases_checkpoints_and_faults() {
    expect 0 milu 300k --device cpu --scratch work --progress lines --inject-fault convert -q -o pi.txt
    assert_line 'plan: 300,000 digits of pi on [0-9]+ threads?, in .* of memory and .* of disk'
    local phase
    for phase in series divide check convert; do
        assert_line "$phase, [0-9.]+% done"
    done
    assert_line 'saved the (series|quotient|root|pi|forecast) checkpoint in work'
    assert_line 'fault 1: the output check failed'
    assert_line 'going back to the last sound checkpoint'
    assert_equal "$(grep -cvE "$stamp|resuming" "$err")" 0
}

test_a_short_run_stays_quiet() {
    expect 0 milu 1000 --inject-fault convert -o pi.txt
    ! has_line . || fail "a line was logged"
    expect_error 2 "auto|lines|none" milu 1000 --progress bar
}

test_a_long_run_logs_at_a_steady_pace() {
    start_milu at 1e13 --device cpu --threads 1
    wait_until has_line '.*% done, .* left$'
    stop_milu TERM 143
    assert_equal "$(head -n 1 "$err" | grep -c ' +0:00:0[0-4]\] ')" 1 # held back until then
}

# The signal would end a process that has not yet begun to watch for it.
catches_sigusr1() {
    (("0x$(awk '/^SigCgt/ { print $2 }' "/proc/$pid/status")" >> 9 & 1)) &&
        [[ /proc/$pid/exe -ef $MILU ]]
}

test_sigusr1_prints_a_line_in_any_mode() {
    start_milu at 1e13 --device cpu --threads 1 --quiet --progress none
    wait_until catches_sigusr1
    kill -USR1 "$pid"
    wait_until has_line .
    stop_milu TERM 143
    assert_equal "$(wc -l <"$err")" 2
}

test_a_log_that_nobody_reads_does_not_stop_the_run() {
    mkfifo log
    exec 7<>log
    head -c 65536 /dev/zero >&7
    expect 0 timeout 60 bash -c '"$@" 2>&7' - "$MILU" 100k -q --progress lines -o pi.txt
}

test_no_line_lands_among_the_digits() {
    milu 100k -q --progress lines >both.txt 2>&1
    cmp both.txt <(milu 100k -q)
}

test_a_terminal_takes_lines_or_nothing_in_place_of_the_bar() {
    expect 0 on_terminal at 2e7 --threads 1 --progress lines
    assert_has "$out" "% done"
    assert_lacks "$out" $'\e[K'
    expect 0 on_terminal at 2e7 --threads 1 --progress none
    assert_lacks "$out" "%"
}

test_a_count_with_a_point_says_how_it_was_read() {
    expect 0 milu 1.000 -q
    assert_prints 3.1
    assert_has "$err" "'1.000' was read as 1,"
    expect 0 milu 1.0e3 -q
    assert_empty "$err"
}

test_copies_under_a_launcher_say_so_once() {
    OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=0 expect 0 milu 10 -q
    assert_has "$err" "2 copies of milu were launched"
    assert_has "$err" "milu-mpi digits"
    OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1 expect 0 milu 10 -q
    assert_empty "$err"
    SLURM_STEP_NUM_TASKS=4 expect 0 milu devices -q
    assert_empty "$err"
}

run_tests
