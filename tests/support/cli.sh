# shellcheck shell=bash
# Assertions for the scripts in tests/apps/cli. A script defines functions named test_*, then calls
# run_tests. Each test runs in an empty folder of its own and stops at its first failure.
#
# Run one script by hand with: MILU=build/milu bash tests/apps/cli/NAME.sh [test_NAME]...

# shellcheck source=tests/support/skip.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/skip.sh"

MILU=$(realpath -- "${MILU:?set MILU to the program}")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
out=$scratch/stdout
err=$scratch/stderr
chosen=("$@")
unset OMP_NUM_THREADS

milu() {
    "$MILU" "$@"
}

fail() {
    printf '%s\n' "$*" "  after: ${last_command:-}" "  stdout: $(head -c 600 "$out")" \
        "  stderr: $(head -c 2000 "$err")" >&2
    exit 1
}

# expect CODE COMMAND...: runs the command into $out and $err, and checks its exit code.
expect() {
    local wanted=$1 code=0
    shift
    last_command=$*
    "$@" >"$out" 2>"$err" || code=$?
    ((code == wanted)) || fail "exit code $code, not $wanted"
}

# expect_error CODE TEXT COMMAND...: no output, and one line of error that holds TEXT.
expect_error() {
    expect "$1" "${@:3}"
    assert_empty "$out"
    [[ $(wc -l <"$err") == 1 && $(<"$err") == milu*": "* ]] || fail "not one line of error"
    assert_has "$err" "$2"
}

assert_equal() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

assert_empty() {
    [[ ! -s $1 ]] || fail "${1##*/} is not empty"
}

assert_has() {
    grep -qaF -- "$2" "$1" || fail "${1##*/} lacks '$2'"
}

assert_lacks() {
    ! grep -qaF -- "$2" "$1" || fail "${1##*/} has '$2'"
}

# The output is exactly this line.
assert_prints() {
    cmp -s "$out" <(printf '%s\n' "$1") || fail "the output is not '$1'"
}

# The output is one JSON object, and this jq condition holds for it.
assert_json() {
    jq -es "length == 1 and (.[0] | type == \"object\" and ($1))" "$out" >/dev/null ||
        fail "the JSON does not satisfy $1"
}

assert_md5() {
    assert_equal "$(md5sum <"$1")" "$2  -"
}

# The test's folder holds exactly these names, given in order with spaces between.
assert_files() {
    assert_equal "$(find . -mindepth 1 -printf '%P\n' | LC_ALL=C sort | paste -sd ' ')" "$1"
}

# wait_until COMMAND...
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.01
    done
}

# Starts milu in the background as $pid. It is killed if the test ends first.
start_milu() {
    last_command="milu $*"
    "$MILU" "$@" >"$out" 2>"$err" &
    pid=$!
    trap 'kill -KILL "$pid"' EXIT
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# stop_milu SIGNAL CODE
stop_milu() {
    local code=0
    kill "-$1" "$pid"
    wait_until has_ended "$pid"
    trap - EXIT
    wait "$pid" || code=$?
    assert_equal "$code" "$2"
}

# Runs milu with its output and errors on a terminal. The arguments must need no quoting.
on_terminal() {
    MILU=$MILU TERM=xterm SHELL=/bin/sh script -qec "\"\$MILU\" $*" /dev/null </dev/null
}

run_tests() {
    local running_case failures=0 passes=0
    ((${#chosen[@]})) || mapfile -t chosen < <(compgen -A function test_)
    for running_case in "${chosen[@]}"; do
        mkdir "$scratch/$running_case"
        : >"$out" 2>"$err"
        (
            set -eu
            cd "$scratch/$running_case"
            "$running_case"
        )
        case $? in
        0) echo "ok      $running_case" && passes=$((passes + 1)) ;;
        "$SKIPPED") ;;
        *) echo "FAILED  $running_case" && failures=$((failures + 1)) ;;
        esac
    done
    ((failures == 0 && ${#chosen[@]} > 0)) || return 1
    ((passes > 0)) || return $SKIPPED
}
