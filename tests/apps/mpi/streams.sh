# shellcheck shell=bash
# milu-mpi with closed standard streams, and with output that fails when it is closed. It starts
# without a launcher, which would put pipes in their place.
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"
# shellcheck source=tests/support/streams.sh
source "$(dirname -- "$0")/../../support/streams.sh"

samples=$(realpath -- "$(dirname -- "$0")/../../checkpoints/1")
export OMPI_MCA_ess_singleton_isolated=1

test_closed_streams() {
    milu 20000 -q -o right.txt
    cp -r "$samples/root" work
    expect 0 closing "0 1 2" timeout 60 "$MILU_MPI" digits 20000 --scratch work -o pi.txt
    cmp pi.txt right.txt
    expect 3 closing "0 1" timeout 60 "$MILU_MPI" at 1
    assert_has "$err" "standard output: Bad file"
}

test_checkpoints_outlast_a_result_that_was_lost() {
    local command
    for command in digits at; do
        expect 3 over_quota timeout 60 "$MILU_MPI" $command 20000 --scratch work
        assert_has "$err" "standard output: Disk quota exceeded"
        expect 0 ranks 2 $command 20000 --scratch work --json
        assert_json .resumed
        rmdir work
    done
}

run_tests
