# shellcheck shell=bash
# The run that the tests of the ports share, and its published hashes.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../support/cli.sh"

# qemu takes most of a minute for ten million digits.
# shellcheck disable=SC2034 # the count is for the tests
if [[ "$MILU ${PORTS:-}" == *linux-arm64* && ! ${MILU_TEST_FULL:-} ]]; then
    count=1000000 md5=e87782d11eac8d992faca76ceb940433
else
    count=10000000 md5=bc3234ae2e3f6ec7737f037b375eabec
fi

# kill_at_checkpoint FOLDER ARGUMENT...: starts a run, and kills it once it has saved something.
# Nobody reads its digits, so it cannot end before that.
kill_at_checkpoint() {
    local held
    mkfifo unread && exec {held}<>unread
    out=unread start_milu "${@:2}" --scratch "$1"
    wait_until test -e "$1/milu.checkpoint"
    stop_milu KILL 137 2>/dev/null
    exec {held}>&- && rm unread
}

# resume FOLDER ARGUMENT...
resume() {
    expect 0 milu "${@:2}" --scratch "$1" -o pi.txt --json
    assert_json '.resumed and .damaged_checkpoints == 0 and .faults == 0'
    assert_md5 pi.txt $md5
    rm pi.txt
}
