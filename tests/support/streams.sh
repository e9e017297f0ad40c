# shellcheck shell=bash
# Runs a program with closed standard streams, or on a disk that reports errors late.

# closing DESCRIPTORS COMMAND...: the first word lists them, as in "0 2".
closing() (
    for descriptor in $1; do
        exec {descriptor}>&-
    done
    "${@:2}"
)

# on_network_disk SETTING PROGRAM ARGUMENT...: tests/support/preload/network_disk.c lists the settings.
on_network_disk() {
    env "LD_PRELOAD=${NETWORK_DISK:-${MILU%/*}/libnetwork_disk.so}" \
        "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$@"
}

# over_quota PROGRAM ARGUMENT...: its standard output is a file that fails when it is closed.
over_quota() {
    on_network_disk FAIL_CLOSE=result "$@" >result
}
