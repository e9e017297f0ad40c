# shellcheck shell=bash
# What the scripts share: where things are, and how to build.

root=$(cd -- "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")/.." && pwd)
build=${MILU_BUILD_DIR:-$root/build}
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

is_configured() {
    [[ -f $build/Makefile || -f $build/build.ninja ]]
}

# configure [CMAKE_ARGUMENT]...: MILU_CMAKE_FLAGS adds more of them.
configure() {
    local flags
    read -r -a flags <<<"${MILU_CMAKE_FLAGS:-}"
    if [[ -z ${CMAKE_GENERATOR:-} && ! -f $build/CMakeCache.txt ]] && type -P ninja >/dev/null; then
        local -x CMAKE_GENERATOR=Ninja
    fi
    cmake -S "$root" -B "$build" "$@" "${flags[@]}"
}

# compile [TARGET]
compile() {
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cpus)}" ${1:+--target "$1"}
}

cpus() {
    env -u OMP_NUM_THREADS nproc
}

# Runs a step into the log, which is shown only if the step fails.
quietly() {
    "$@" >"$build/build.log" 2>&1 </dev/null && return
    tail -n 40 "$build/build.log" >&2
    say "the build failed; the whole log is $build/build.log"
    return 3
}

# milu can run without the groups charts, chinese and mpi, and then says what it has left out.
install_groups() {
    local group
    for group; do
        case $group in
        charts | chinese) install_packages "$group" || say "going on without them" ;;
        library) ;;
        mpi) install_toolchains mpi || say "going on without them" ;;
        *) install_packages "$group" || return ;;
        esac
    done
}

has_target() {
    grep -q "/CMakeFiles/$1\.dir\$" "$build/CMakeFiles/TargetDirectories.txt"
}

# build_milu [GROUP]...: brings $build/milu up to date, leaving stdin and stdout alone. The group
# `mpi` also builds milu-mpi, and looks again for MPI, CUDA and OpenCL, which may have been installed
# since. The group `library` also builds libmilu. Callers that start together take turns, where the
# file system has locks.
build_milu() {
    local with_mpi=false
    [[ " $* " != *" mpi "* ]] || with_mpi=true
    mkdir -p "$build"
    {
        flock 9 2>/dev/null || true
        install_groups run "$@"
        [[ -x $build/milu ]] || say "building in $build"
        if ! is_configured; then
            quietly configure -DMILU_TESTS=OFF
            sed -n 's/^--   \(CUDA\|MPI\|OpenCL\):/  \1:/p' "$build/build.log" >&2
        elif [[ -n ${MILU_CMAKE_FLAGS:-} ]] || $with_mpi; then
            quietly configure
        fi
        quietly compile milu
        if $with_mpi && has_target milu-mpi; then
            quietly compile milu-mpi
        fi
        [[ " $* " != *" library "* ]] || quietly compile milu_shared
    } 9>"$build/build.lock"
}
