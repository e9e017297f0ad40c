# shellcheck shell=bash
# Failures to write, closed pipes and interruptions lose nothing.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# Long enough to be still running when a signal comes, and small enough for any machine.
long_run=(digits 50m --threads 1 --isa portable -o pi.txt)

test_an_unwritable_output_is_refused_before_any_work() {
    mkdir folder
    touch file
    expect_error 3 "missing/pi.txt: No such file" milu digits 1m -o missing/pi.txt
    expect_error 3 "Is a directory" milu digits 1m -o folder
    expect_error 3 "Not a directory" milu digits 1m -o file/pi.txt
    expect 3 milu digits 1m -o folder --json
    assert_json 'has("seconds") | not'
    assert_files "file folder"
}

test_a_read_only_file_is_kept() {
    local as_a_user=() # root may write anything, unless it gives up that capability
    ((EUID != 0)) || as_a_user=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
    echo old >pi.txt
    chmod a-w pi.txt
    expect_error 3 "Permission denied" "${as_a_user[@]}" "$MILU" 10 -o pi.txt
    assert_equal "$(<pi.txt)" old
}

test_a_name_that_promises_another_format_gets_a_warning() {
    local ending
    for ending in ycd gz zip xz bz2 zst 7z pdf; do
        expect 0 milu 5 -q -o "pi.${ending^}"
        assert_has "$err" "warning: the name ends in .$ending, but the file is plain text"
        assert_equal "$(<"pi.${ending^}")" 3.14159
    done
    for ending in txt ycd; do
        expect 0 milu 100 -q --format ycd -o "pi.$ending"
        assert_has "$err" "warning: --format ycd adds ' - 0.ycd' to the name"
        expect 0 milu verify "pi.$ending - 0.ycd"
    done
    mkdir old.gz
    expect 0 milu 5 -q -o old.gz/pi
    assert_empty "$err"
    expect 0 milu 100 -q --format ycd -o pi-1.5
    assert_empty "$err"
}

test_room_is_counted_first() {
    echo old >pi.txt
    ulimit -f 100
    expect_error 3 "ulimit -f" milu digits 1m -o pi.txt
    assert_files pi.txt
    assert_equal "$(<pi.txt)" old
}

into_full_device() {
    milu "$@" >/dev/full
}

test_a_full_device() {
    expect_error 3 "No space left" into_full_device digits 1000
    expect_error 3 "No space left" into_full_device digits 1000 --json
    expect_error 3 "No space left" into_full_device at 1
    expect_error 3 "No space left" into_full_device --help
}

test_a_closed_pipe_ends_quietly() {
    milu digits 200k 2>"$err" | head -c 10 >"$out"
    assert_equal "${PIPESTATUS[0]}" 141
    assert_equal "$(<"$out")" 3.14159265
    assert_empty "$err"
}

test_pipes_and_redirections_are_written_in_place() {
    mkfifo pipe
    cat pipe >copy &
    expect 0 milu 5 -o pipe
    wait $!
    assert_equal "$(<copy)" 3.14159
    [[ -p pipe ]] || fail "the pipe was replaced"
    echo first >log
    milu 5 -q -o /dev/stdout >>log
    assert_equal "$(<log)" $'first\n3.14159'
}

test_an_interruption_keeps_the_older_file() {
    echo old >pi.txt
    for ending in "INT 130" "TERM 143"; do
        start_milu "${long_run[@]}" --json
        wait_until test -e pi.txt.partial
        stop_milu "${ending% *}" "${ending#* }"
        assert_json '.error == "interrupted"'
        assert_files pi.txt
        assert_equal "$(<pi.txt)" old
    done
}

test_an_interruption_ends_a_blocked_write() {
    mkfifo pipe
    exec 3<>pipe
    start_milu digits 200k -o pipe
    read -r -t 60 -n 3 -u 3
    stop_milu TERM 143
}

# Has used a tenth of a second of CPU time, so is well past opening its output.
is_working() {
    (($(awk '{ print $14 + $15 }' "/proc/$1/stat") >= 10))
}

test_two_runs_cannot_share_a_file_and_a_killed_one_is_reclaimed() {
    start_milu "${long_run[@]}"
    wait_until is_working "$pid"
    expect_error 3 "another run" milu 5 -o pi.txt
    stop_milu KILL 137 2>/dev/null
    assert_files pi.txt.partial
    expect 0 milu 5 -o pi.txt
    assert_files pi.txt
    assert_equal "$(<pi.txt)" 3.14159
}

run_tests
