# shellcheck shell=bash
# What scripts/run and scripts/build ask for. A stand-in for build.sh prints it.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"
scripts=$(realpath -- "$(dirname -- "$0")/../../scripts")

# expect_groups GROUPS ARGUMENT...
expect_groups() {
    expect 0 ./run "${@:2}"
    assert_prints "$1"
}

test_each_command_brings_what_it_needs() {
    cp "$scripts/run" .
    ln -s "$(type -P true)" milu
    echo 'build=.; build_milu() { echo "$*"; }' >build.sh
    expect_groups "" digits 1m -o report.txt
    expect_groups "" lab --help
    expect_groups charts sweep --report pi.html --lang zh
    expect_groups charts report a.json -o a.html
    expect_groups mpi sweep at 1 --ranks=1,2
    expect_groups "charts mpi" lab --report lab.html --lang zh
    expect_groups "charts chinese mpi" lab --export=figures --lang zh
}

test_each_target_brings_what_it_needs() {
    cp "$scripts/build" .
    cat >build.sh <<'END'
build=.
build_milu() { echo "milu $*"; }
install_packages() { echo "$*"; }
quietly() { echo "$*"; }
has_target() { [[ $1 != missing ]]; }
say() { echo "$*" >&2; }
END
    expect 0 ./build
    assert_prints $'milu \ncompile milu_release'
    expect 0 ./build bench_gpu milu-mpi
    assert_prints $'milu mpi\ncompile bench_gpu\ncompile milu-mpi'
    expect 0 ./build test_api
    assert_prints $'milu \nharness\nconfigure -DMILU_TESTS=ON\ncompile test_api'
    expect 2 ./build missing
    assert_has "$err" "no target 'missing'"
}

run_tests
