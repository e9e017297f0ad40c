# shellcheck shell=bash
# That tests/manual/check.py passes a sound page, and finds each kind of fault in a made-up one.
# shellcheck disable=SC1003,SC2016
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../support/cli.sh"
checker=$(realpath -- "$(dirname -- "$0")/../manual/check.py")
skip_if_sanitized "it tests no C"
need python3

check() {
    "$checker" --root . "${MILU%/*}" "$@"
}

# block KIND MARK LINE...
block() {
    printf '%s\n' ${2:+"<!-- $2 -->"} '```'"$1" "${@:3}" '```' ''
}

# expect_faults TEXT...: the pages here have one fault for each TEXT, and no other.
expect_faults() {
    expect 1 check ./*.md
    local text
    for text; do assert_has "$out" "$text"; done
    assert_has "$out" " $# faults"
}

test_a_sound_page_passes() {
    mkdir examples scripts
    touch scripts/run
    echo 7 >examples/count
    {
        echo '# Pi, `again`' $'\n' '[up](#pi-again) [file](examples/count) `examples/NAME`'
        block sh "" '# a comment' 'export COUNT=$(cat examples/count)' 'rm examples/count'
        block text "file: notes" "it's" "two lines"
        block console "" '$ milu $COUNT \' '    -q' 3.1415926 '$ cat notes' "it's" 'two …' \
            '$ for i in 1 2 3 4; do' 'echo $i; done' 1 … 4 '$ scripts/run 2 -q' 3.14
        block console "output varies" '$ echo 1' 2
        block sh "exits 2" true 'milu at 0 --count 999'
        block sh "not run: slow" 'mpirun -n 9 milu-mpi 1t -o pi.txt --expect-ranks=9 | exit 1'
    } >a.md
    expect 0 check a.md
    assert_prints "1 pages, 9 commands run, 0 faults"
    assert_has examples/count 7
}

test_commands_that_go_wrong() {
    block sh "" false true >a.md
    block console "" '$ milu 3 -q' 3.142 '$ seq 3' … 2 '$ echo more >&2' >b.md
    block sh "exits 3" true >c.md
    block sh "exits 3" '(exit 4)' >d.md
    block sh "" exit >e.md
    block sh "" "echo 'open" >f.md
    block sh "not run" true >g.md
    block console "" 3.14 >h.md
    mkdir -p bindings/python
    block pycon "" '>>> 6 * 7' 41 >i.md
    expect_faults "a.md:2: 'false' exits 1" +3.141 "b.md:4: 'seq 3'" +more "no command exits 3" \
        "exits 4" "ended the shell" "cannot parse" "is not a mark" "follows no command" \
        "Failed example"
}

test_names_in_blocks_that_are_not_run() {
    mkdir bench scripts
    touch bench/real.c scripts/run
    block sh "not run: slow" 'milu digitz 1t' 'A=1 srun -n 2 milu-mpi at 1t --memory 1Gi' \
        'true && scripts/run sweep digits 1t --base 16 --fast' 'cc bench/real.c bench/gone.c' \
        'cmake --build build --target bench_gone' build/bench_real >a.md
    expect_faults "'digitz' is not a command" "no option --memory" "no option --fast" \
        "bench/gone.c is not" "bench_gone is not a build target" "does not build bench_real"
}

test_links_and_the_index() {
    mkdir docs src
    echo '[a](a.md#there) [a](a.md#not-there) [c](c.md)' >docs/README.md
    { echo '## There' && block text "" '# Not there'; } >docs/a.md
    touch docs/b.md
    echo "/* docs/a.md and docs/d.md */" >src/x.c
    expect 1 check
    assert_prints "docs/README.md:1: a.md has no heading #not-there
docs/README.md:1: c.md does not exist in docs/
docs/README.md does not list docs/b.md
src/x.c: d.md does not exist in docs/
3 pages, 0 commands run, 4 faults"
}

test_a_missing_tool_is_a_skip() {
    { block sh "" true && block sh "needs no-such-tool" false; } >a.md
    MILU_TEST_MAY_SKIP=other expect 0 check a.md
    assert_has "$out" "skipped manual: from a.md:6 on, for want of no-such-tool"
    MILU_TEST_MAY_SKIP=card expect 1 check a.md
}

run_tests
