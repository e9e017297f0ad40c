# shellcheck shell=bash
# Help, and what a wrong command line gets.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

test_bad_counts_are_quoted_and_touch_nothing() {
    echo old >pi.txt
    for count in 0 -5 1e3x 1.5 1e30 1e14 1,00; do
        expect_error 2 "'$count'" milu digits "$count" -o pi.txt
        expect_error 2 "'$count'" milu "$count"
    done
    assert_files pi.txt
    assert_equal "$(<pi.txt)" old
}

test_operands_are_counted() {
    expect_error 2 "no command" milu
    expect_error 2 "needs N" milu digits
    expect_error 2 "'20' is one argument too many; see" milu digits 10 20
}

test_a_value_without_its_option_names_the_option() {
    expect_error 2 "did you mean '--for 10m'" milu stress 10m
    expect_error 2 "did you mean '--for 1h30m'" milu stress 1h30m
    expect_error 2 "did you mean '--memory 8GB'" milu stress 8GB
    expect_error 2 "did you mean '-o pi.txt'" milu 100 pi.txt
    expect_error 2 "did you mean '--scratch disk/'" milu 100 disk/
    expect_error 2 "did you mean '--base 16'" milu 100 16
    expect_error 2 "did you mean '--device gpu'" milu 100 gpu
    expect_error 2 "did you mean '--constant e'" milu digits 100 e
    expect_error 2 "did you mean '--count 20'" milu at 1000 20
    expect_error 2 "did you mean '--terms 1m'" milu estimate leibniz 1m
    expect_error 2 "too many; see" milu at 1000 20 --count 5
    assert_files ""
}

test_a_value_written_as_an_option_names_the_option() {
    expect_error 2 "write '--device gpu'" milu 100 --gpu
    expect_error 2 "write '--device gpu:1'" milu --cuda=1 100
    expect_error 2 "write '--device cpu'" milu stress --cpu
    expect_error 2 "write '--device gpu'" milu sweep --gpu
    expect_error 2 "write '--device gpu'" milu sweep digits 1k --cuda
    expect_error 2 "write '--isa avx2'" milu 100 --avx2
    expect_error 2 "write '--isa neon'" milu 100 --neon
    expect_error 2 "did you mean '--gpu-memory'" milu 100 --gpu-mem 1GB
}

test_all_threads() {
    expect 0 milu devices --json
    local all
    all=$(jq .cpu.threads "$out")
    OMP_NUM_THREADS=$((all + 1)) expect 0 milu 100 --threads all --json
    assert_json ".threads == $all"
    expect 0 milu sweep digits 100 --threads 1,all --repeat 1 --json
    assert_json "[.runs[].threads] == [1, $all]"
}

test_mistypings_get_suggestions() {
    expect_error 2 "did you mean 'digits'" milu digtis 10
    expect_error 2 "did you mean 'devices'" milu dev
    expect_error 2 "did you mean '--threads'" milu 10 --thread=2
    expect_error 2 "did you mean '--json'" milu 10 -json
    expect_error 2 "milu --help" milu xylophone
    expect_error 2 "at has no option '--base'" milu at 1 --base 10
}

test_bad_option_values() {
    expect_error 2 "--threads needs a value" milu 10 --threads
    expect_error 2 "--output needs a value" milu 10 -o --plan
    expect_error 2 "--output needs a value" milu 10 -o ""
    expect_error 2 "--plan takes no value" milu 10 --plan=yes
    expect_error 2 "--threads: '0'" milu 10 --threads 0
    expect_error 2 "--threads: '-1'" milu 10 --threads -1
    expect_error 2 "--threads: '1m'" milu 10 --threads 1m
    expect_error 2 "--memory: '0'" milu 10 --memory 0
    expect_error 2 "10|16" milu 10 --base 8
    expect_error 2 "portable" milu 10 --isa sse
    expect_error 2 "--no-check" milu 10 --no-check --inject-fault series
    for device in tpu cpu:0 gpu: gpu:x gpu:0,,1 gpu:2^32 opencl:0,1; do
        expect_error 2 "'$device' is not a device" milu 10 --device "$device"
    done
}

test_options_stand_anywhere() {
    expect 0 milu --threads 1 -q digits --base=16 4
    assert_prints 3.243f
    expect 0 milu --base 16 digits -- 4
    assert_prints 3.243f
    expect 0 milu -opi.txt 4
    assert_equal "$(<pi.txt)" 3.1415
}

test_an_error_stays_one_line() {
    expect_error 2 "'1?2?[0m'" milu digits $'1\n2\e[0m'
}

test_a_failure_still_prints_json() {
    expect 2 milu digits 0 --json
    assert_json '.command == "digits" and has("version") and (.error | contains("too small"))'
    expect 2 milu nonsense --json
    assert_json 'has("command") and has("error")'
    expect 2 milu digits --bad $'\xff"' --json
    assert_json 'has("error")'
    expect 2 milu digits $'\xff"' --json
    assert_json '.error | contains("?\"")'
}

test_version() {
    for word in --version -V version; do
        expect 0 milu "$word"
        grep -qxE 'milu [0-9]+\.[0-9]+\.[0-9]+' "$out" || fail "no version"
    done
    assert_has "$out" "CPU         portable"
    local devices
    devices=$(milu devices --json)
    expect 0 milu --version --json
    assert_json "$devices as \$found | .build | (\$found.cpu.isas - .isas) == []
        and (.cuda == null) == (\$found.gpu.unavailable // \"\" | contains(\"built without\"))
        and .opencl != (\$found.opencl.unavailable // \"\" | contains(\"built without\"))"
}

test_every_command_has_help_that_fits_the_screen() {
    expect 0 milu --help
    local commands command
    commands=$(awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }' "$out")
    [[ $commands == *digits* ]] || fail "no commands are listed"
    for command in $commands; do
        expect 0 milu "$command" --help
        assert_has "$out" "Usage: milu $command"
        sed -n '/^Examples:/,$p' "$out" | grep -q 'milu ' || fail "no examples"
        (($(wc -L <"$out") <= 100)) || fail "a line is too long"
        milu help "$command" | cmp - "$out"
    done
}

run_tests
