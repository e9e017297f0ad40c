# shellcheck shell=bash
# Each command of a release, whose launcher is MILU, against known answers and against NATIVE_MILU.
# shellcheck source=tests/ports/runs.sh
source "$(dirname -- "$0")/runs.sh"

NATIVE_MILU=$(realpath -- "${NATIVE_MILU:?set NATIVE_MILU to the ordinary build}")

# same_as_native ARGUMENT...: the same bytes on stdout.
same_as_native() {
    expect 0 milu "$@"
    cmp "$out" <("$NATIVE_MILU" "$@" -q) || fail "the ordinary build prints something else"
}

# Those that the build has and this CPU, or its emulator, runs.
usable_isas() {
    local isa
    for isa in $(milu --version --json | jq -r '.build.isas[]'); do
        ! milu 1 --isa "$isa" &>/dev/null || echo "$isa"
    done
}

test_version_names_the_back_ends() {
    expect 0 milu --version --json
    assert_json ".build | .target == \"${MILU##*/}\" and .cuda.architectures != [] and .opencl
        and (.isas | length > 1)"
}

test_known_digits() {
    expect 0 milu digits "$count" --threads 2 -o pi.txt --json
    assert_json '.faults == 0 and .isa != "portable" and .threads == 2'
    assert_md5 pi.txt "$md5"
}

test_every_instruction_set() {
    local isa
    for isa in $(usable_isas); do
        expect 0 milu digits 30k --threads 3 --isa "$isa"
        assert_prints "$("$NATIVE_MILU" 30k -q)"
    done
}

test_every_constant() {
    local constant
    for constant in e phi sqrt2 log10 zeta3 catalan lemniscate gamma; do
        same_as_native $constant 3000
    done
}

test_a_spilling_run_is_killed_and_resumes() {
    local folder='临时 é' least run
    if ((count < 2000000)); then # fewer would fit in the least memory that a run can have
        count=2000000 md5=$("$NATIVE_MILU" 2m -q | tr -d '\n' | md5sum | cut -d ' ' -f 1)
    fi
    least=$(milu 1000 --threads 2 --plan --json | jq .memory_bytes) # which counts the emulator's
    run=(digits "$count" --threads 2 --memory $((least + 2500000 + 2 * count)))
    expect 0 milu "${run[@]}" --scratch "$folder" -o pi.txt --json
    assert_json '.read_bytes > 0'
    assert_md5 pi.txt "$md5"
    kill_at_checkpoint "$folder" "${run[@]}"
    resume "$folder" "${run[@]}"
}

test_at() {
    expect 0 milu at 1m
    assert_prints 26c65e52cb459350
}

test_every_estimator_has_the_same_sum() {
    local method isa isas
    isas=$(usable_isas)
    for method in leibniz midpoint trapezoid montecarlo halton; do
        local job=(estimate "$method" --terms 300007 --json)
        for isa in $isas; do
            expect 0 milu "${job[@]}" --isa "$isa"
            assert_json ".sum == $("$NATIVE_MILU" "${job[@]}" -q | jq -e .sum)"
        done
    done
    same_as_native estimate polygon --doublings 40
}

test_digit_files() {
    "$NATIVE_MILU" 20k -q --format grouped -o 'π 数字.txt'
    expect 0 milu verify 'π 数字.txt'
    same_as_native show 'π 数字.txt' --from 762
    same_as_native search 999999 'π 数字.txt'
    same_as_native stats 'π 数字.txt'
    same_as_native convert 'π 数字.txt' -o -
    sed -i '9s/[0-8]/9/' 'π 数字.txt'
    expect 1 milu verify 'π 数字.txt'
}

test_a_fault_is_caught() {
    expect 0 milu digits 20k --inject-fault series --json
    assert_json '.faults == 1'
}

test_teaching_commands() {
    expect 0 milu kernel reduce --size 10k --threads 2
    expect 0 milu sweep estimate leibniz --terms 10k --threads 1,2 --repeat 1 -o sweep.json
    expect 0 "$NATIVE_MILU" report sweep.json -o sweep.html
    expect 0 milu stress --for 1s --memory 64Mi --json
    assert_json '.ok and .rounds > 0'
}

test_a_missing_card_is_explained() {
    expect 0 milu devices --json
    [[ $(jq '.gpu.devices' "$out") == '[]' ]] || return 0
    expect_error 3 "driver" milu digits 1000 --device gpu
}

run_tests
