# shellcheck shell=bash
# Choosing devices and threads.
# shellcheck source=tests/support/cli.sh
source "$(dirname -- "$0")/../../support/cli.sh"

test_the_cpu_is_listed() {
    expect 0 milu devices
    assert_has "$out" threads
    expect 0 milu devices --json
    assert_json '.command == "devices" and .cpu.threads >= 1 and .cpu.threads <= .cpu.online
        and .cpu.available_memory_bytes > 0 and (.cpu.isa | test("^(portable|avx2|avx512|neon)$"))
        and .cpu.isas[0] == "portable" and .cpu.isas[-1] == .cpu.isa'
}

# No CPU runs them all.
test_only_the_listed_isas_run() {
    expect 0 milu devices --json
    local listed isa
    listed=$(jq -r '.cpu.isas | join(", ")' "$out")
    expect 0 milu devices
    assert_has "$out" "${listed##* } by default, of $listed"
    for isa in portable avx2 avx512 neon; do
        if [[ $listed == *$isa* ]]; then
            expect 0 milu at 1000 --isa "$isa" --json
            assert_json ".isa == \"$isa\""
        else
            expect_error 3 "this CPU does not run $isa; use --isa ${listed##* }" milu at 1000 --isa "$isa"
        fi
    done
}

test_each_kind_has_devices_or_a_reason() {
    expect 0 milu devices --json
    assert_json 'all(.gpu, .opencl; (.devices == []) == (.unavailable != null))
        and all(.gpu.devices[], .opencl.devices[]; .name != "" and .max_block > 0)
        and all(.gpu.devices[]; .free_memory_bytes <= .memory_bytes and .multiprocessors > 0)'
    expect 0 env CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS="$PWD" "$MILU" devices
    assert_has "$out" "gpu       none: "
    assert_has "$out" "opencl    none: "
}

test_default_threads() {
    expect 0 env OMP_NUM_THREADS=5,2 "$MILU" at 1 --json
    assert_json '.threads == 5'
    expect 0 env OMP_NUM_THREADS=5 "$MILU" at 1 --json --threads 3
    assert_json '.threads == 3'
    local allowed
    allowed=$(taskset -cp "$BASHPID" | grep -oE '[0-9]+$')
    expect 0 taskset -c "$allowed" "$MILU" at 1 --json
    assert_json '.threads == 1'
}

test_a_missing_device_is_an_error_not_a_fall_back() {
    for device in gpu:999 gpu:999,999 opencl:999; do
        expect_error 3 "" milu digits 10 --device "$device" -o pi.txt
        expect_error 3 "" milu at 10 --device "$device"
    done
    assert_files ""
}

run_tests
