# shellcheck shell=bash
# Threads and stacks under the limits of a shell, and under OpenMP's variables.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

# limited OPTION VALUE ARGUMENT...: milu under that ulimit.
limited() (
    ulimit "$1" "$2"
    exec "$MILU" "${@:3}"
)

test_a_small_stack_limit() {
    skip_if_sanitized "they need more stack themselves"
    expect 0 limited -s 48 digits 1m --threads 3 --scratch s -o pi.txt --json
    assert_json '.hash61 == "404089929205932130"'
    expect 0 limited -s 48 verify pi.txt
    expect 0 limited -s 48 stats pi.txt
    expect 0 limited -s 48 at 1m --count 16 --threads 3
    assert_prints 26c65e52cb459350
    expect 0 limited -s 48 estimate halton --terms 10m --threads 3
    expect 0 limited -s 48 kernel nbody --size 300 --threads 3
    expect 0 limited -s 48 devices
}

test_digits_go_on_with_the_threads_that_start() {
    skip_if_sanitized "they reserve terabytes of address space"
    expect 0 limited -v 100000 at 1m --count 16 --threads 500 --json
    assert_json '.hex == "26c65e52cb459350" and .threads > 1 and .threads < 100'
}

test_openmp_threads_that_cannot_start_are_no_failed_check() {
    skip_if_sanitized "they reserve terabytes of address space"
    expect_error 3 "cannot start a thread" limited -v 200000 estimate midpoint --threads 100
    expect_error 3 "cannot start a thread" limited -v 200000 kernel cubes --size 1m --threads 100
    OMP_STACKSIZE=1G expect 3 limited -v 200000 estimate midpoint --threads 2
    assert_has "$err" OMP_STACKSIZE
}

# Threads that reserve arenas for malloc would make only some of these runs fail, and at random.
test_an_admitted_run_fits_its_address_space() {
    skip_if_sanitized "they reserve terabytes of address space"
    for limit in {150..260..10}000; do
        expect 0 limited -v "$limit" digits 2m --threads 8 --scratch s --plan
        expect 0 limited -v "$limit" digits 2m --threads 8 --scratch s -o /dev/null --json
        assert_json '.threads == 8 and .checked'
    done
}

test_the_threads_reported_are_those_that_ran() {
    OMP_THREAD_LIMIT=2 expect 0 milu estimate midpoint --terms 10m --threads 5 --json
    assert_json '.threads == 2'
    OMP_THREAD_LIMIT=2 expect 0 milu kernel reduce --size 100k --threads 5 --json
    assert_json '.threads == 2'
    OMP_THREAD_LIMIT=1 expect 0 milu at 1000 --json
    assert_json '.threads == 1'
    OMP_DYNAMIC=true expect 0 milu estimate midpoint --terms 10m --threads 50 --json
    assert_json '.threads == 50'
}

test_a_sweep_times_no_threads_that_never_ran() {
    OMP_THREAD_LIMIT=2 expect 0 milu sweep estimate midpoint --size 1m --threads 1,2,4 --repeat 1 --json
    assert_json '[.runs[].median_seconds != null] == [true, true, false]'
    assert_json '.runs[2] | .status == "illegal" and (.note | contains("OMP_THREAD_LIMIT"))'
}

has_threads() {
    local tasks=("/proc/$pid/task/"*)
    ((${#tasks[@]} >= $1))
}

test_binding_narrows_no_thread_outside_openmp() {
    local allowed
    allowed=$(grep Cpus_allowed_list /proc/self/status)
    OMP_PROC_BIND=true start_milu at 1t --threads 3
    wait_until has_threads 3
    assert_equal "$(grep -h Cpus_allowed_list "/proc/$pid/task/"*/status | sort -u)" "$allowed"
    stop_milu INT 130
}

run_tests
