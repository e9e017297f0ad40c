# shellcheck shell=bash
# A skip is reported as one, and fails where MILU_TEST_MAY_SKIP does not excuse it.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"

project=$(realpath -- "$(dirname -- "$0")/../..")
skipper=${MILU%/*}/tests/skipper

# freely [VARIABLE=VALUE]... COMMAND...: runs it without the settings of the run that this is part of.
freely() {
    env -u MILU_TEST_MAY_SKIP -u MILU_TEST_FULL -u MILU_SANITIZE MILU="$MILU" "$@"
}

# write_script LINE...
write_script() {
    printf '%s\n' "source '$project/tests/support/cli.sh'" "$@" run_tests >script.sh
}

test_a_script_whose_cases_all_skip_is_skipped() {
    write_script 'test_a() { skip no tool; }' 'test_b() { skip_for card "no card"; }'
    expect "$SKIPPED" freely bash script.sh
    assert_has "$out" "skipped script.sh test_a: no tool"
    expect 1 freely MILU_TEST_MAY_SKIP="card sanitizers" bash script.sh
    assert_has "$err" "script.sh test_a may not be skipped here: no tool"
    assert_has "$out" "skipped script.sh test_b: no card"
}

test_one_case_that_skips() {
    write_script 'test_a() { need no-such-tool; }' 'test_b() { true; }'
    expect 0 freely bash script.sh
    assert_has "$out" "skipped script.sh test_a: no-such-tool is not installed"
    expect 1 freely MILU_TEST_MAY_SKIP=card bash script.sh
    expect 1 freely MILU_TEST_MAY_SKIP= bash script.sh
}

test_a_script_that_skips_before_its_cases() {
    write_script 'skip no tool' 'test_a() { false; }'
    expect "$SKIPPED" freely bash script.sh
    expect 1 freely MILU_TEST_MAY_SKIP=card bash script.sh
}

test_a_bare_77_fails() {
    write_script 'test_a() { exit 77; }'
    expect 1 freely bash script.sh
}

test_long_and_unsanitized_cases_run_where_they_must() {
    write_script 'test_a() { skip_as_long slow; }' 'test_b() { skip_if_sanitized slow; }'
    expect "$SKIPPED" freely MILU_SANITIZE=1 bash script.sh
    expect 1 freely MILU_SANITIZE=1 MILU_TEST_MAY_SKIP=card bash script.sh
    local setting
    for setting in MILU_TEST_FULL=1 MILU_TEST_MAY_SKIP=card; do
        expect 0 freely "$setting" bash script.sh
        assert_lacks "$out" skipped
    done
}

test_cmocka() {
    expect 0 freely MILU_TEST_MAY_SKIP="card samples" "$skipper" some
    assert_has "$out" "skipped skipper.c lacks_a_card: no card"
    expect 2 freely MILU_TEST_MAY_SKIP=samples "$skipper" some # once in each group
    expect "$SKIPPED" freely "$skipper" all
    expect 1 freely MILU_TEST_MAY_SKIP=card "$skipper" all
    assert_has "$err" "uses_cmockas_skip may not be skipped here"
    expect "$SKIPPED" freely MILU_TEST_MAY_SKIP=card "$skipper"
    expect 1 freely MILU_TEST_MAY_SKIP= "$skipper"
}

# expect_skip_seen COMMAND...: the command runs tests, skips one of them and succeeds.
expect_skip_seen() {
    expect 0 "$@"
    cat "$out" "$err" >report
    write_script "test_a() { skip_if_runner_skipped '$PWD/report'; }"
    expect "$SKIPPED" freely bash script.sh
}

test_python() {
    need python3
    printf '%s\n' 'import unittest' 'class T(unittest.TestCase):' ' def test_a(self): pass' \
        ' def test_b(self): self.skipTest("why")' >test_it.py
    expect_skip_seen python3 -m unittest discover
}

test_go() {
    need go
    printf '%s\n' 'package it' 'import "testing"' 'func TestA(t *testing.T) { t.Skip() }' >it_test.go
    expect_skip_seen env GOCACHE="$PWD/cache" go test -v -vet=off it_test.go
}

test_octave() {
    need octave-cli
    printf '%s\n' '%!assert (1)' '%!testif HAVE_NO_SUCH_THING' '%! assert (1)' >it.tst
    expect_skip_seen octave-cli --norc --no-history --quiet --eval "test ('it.tst', 'quiet', stdout);"
}

test_tests_that_a_build_leaves_out() {
    expect 0 "${CMAKE:-cmake}" -S "$project" -B build -DMILU_CUDA=OFF -DMILU_MPI=OFF -DMILU_JAVAC=OFF \
        -DMILU_INSTALL=OFF
    local ctest=(ctest --test-dir build -R '^(mpi_(mpi|network)|cluster_(spark|hadoop)|api_.*)$')
    expect 0 freely "${ctest[@]}"
    local name
    for name in mpi_{mpi,network} cluster_{spark,hadoop} api_{bindings,install}; do
        assert_has "$out" "$name (Skipped)"
    done
    expect 8 freely MILU_TEST_MAY_SKIP="card samples sanitizers" "${ctest[@]}"
    assert_has "$out" "0% tests passed"
    assert_lacks "$out" Skipped
}

run_tests
