# shellcheck shell=bash
# Starts milu-mpi on this machine alone, under Open MPI or MPICH. Run a test by hand with:
#   MILU=build/milu MPIEXEC=mpirun bash tests/apps/mpi/mpi.sh [test_NAME]...

# shellcheck source=tests/support/cli.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../support/cli.sh"
# shellcheck source=tests/support/local_mpi.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../support/local_mpi.sh"

MILU_MPI=$MILU-mpi
: "${MPIEXEC:=mpiexec}"
export ASAN_OPTIONS=detect_leaks=0 # MPI libraries keep what they allocate

is_open_mpi() {
    "$MPIEXEC" --version 2>&1 | grep -qE 'Open ?(MPI|RTE)'
}

# launch LAUNCHER_ARGUMENT...: a hang fails the test instead of stalling the suite.
launch() {
    timeout -k 5 60 "$MPIEXEC" --bind-to none "$@" </dev/null
}

# ranks COUNT ARGUMENT...
ranks() {
    launch -n "$1" "$MILU_MPI" "${@:2}"
}

# A rank that leaves its process id in the file `rank`. Takes the arguments of milu-mpi.
# shellcheck disable=SC2016,SC2034
traced_rank=(-n 1 sh -c 'echo $$ >rank; exec "$0" "$@"' "$MILU_MPI")

# The traced rank has used 0.4 s of CPU.
is_computing() {
    local stat
    [[ -s rank ]] || return
    read -r -a stat <"/proc/$(<rank)/stat" || fail "the rank has ended"
    ((stat[13] > 40))
}

# disturb SIGNAL LAUNCHER_ARGUMENT...: signals the traced rank once it computes. Sets $code.
disturb() {
    last_command="launch ${*:2}"
    rm -f rank
    launch "${@:2}" >"$out" 2>"$err" &
    wait_until is_computing
    kill "-$1" "$(<rank)"
    code=0
    wait $! || code=$?
    ((code != 124)) || fail "the job hung"
}
