# shellcheck shell=bash
# Which groups of packages scripts/run asks for. A stand-in for build.sh prints them.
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

run_tests
