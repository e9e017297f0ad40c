#!/usr/bin/env bash
# shellcheck source=tests/apps/mpi/launch.sh
source "$(dirname -- "$0")/launch.sh"
samples=$(realpath -- "$(dirname -- "$0")/../../data")
released=$(realpath -- "$(dirname -- "$0")/../../checkpoints/1")

# Rank 0 alone gave a message, and it holds TEXT.
assert_one_error() {
    assert_equal "$(grep -c '^milu-mpi: ' "$err")" 1
    assert_has "$err" "$1"
}

test_extraction_on_any_number_of_ranks() {
    for count in 1 2 3 7; do
        expect 0 ranks "$count" at 1m --json --expect-ranks "$count"
        assert_json ".hex == \"26c65e52cb459350\" and .ranks == $count and
            (.rank_table | length == $count and (map(.share) | add | . > 0.999 and . < 1.001))"
    done
}

test_estimates_have_the_bits_of_one_process() {
    local method count=0 counts=(1 2 3 7 2)
    for method in leibniz midpoint montecarlo trapezoid halton; do
        expect 0 ranks "${counts[count++]}" estimate "$method" --terms 30,000,001
        cmp "$out" <(milu estimate "$method" --terms 30,000,001 -q)
    done
    assert_has "$err" "on 2 ranks"
    assert_has "$err" "rank  host"
}

test_more_ranks_than_terms() {
    expect 0 ranks 7 estimate leibniz --terms 1 --json
    assert_json '.value == 4'
    expect 0 ranks 7 30 -q
    assert_prints 3.141592653589793238462643383279
}

test_integral() {
    expect 0 ranks 3 kernel integral --size 1024 --from 0 --to 3 --json
    assert_json '.ok and .value == 9.000004291534423828125'
}

test_hex_output_a_record_and_a_log_on_ranks() {
    expect 0 ranks 3 digits 300k -o pi.txt --hex-output hex.txt --record run.json --progress lines \
        --inject-fault convert
    assert_equal "$(grep -c '\] fault 1: the output check' "$err")" 1
    assert_equal "$(jq -c '[.ranks, .faults, .hex_output.digits]' run.json)" "[3,1,249144]"
    cmp hex.txt <(milu digits 249144 --base 16 -q | tr -d '\n')
    expect 2 ranks 2 at 1m --plan
    assert_one_error "--plan --as-if --ranks 2"
}

test_digits() {
    local count
    for count in 1 2 3 7 16; do
        expect 0 ranks "$count" digits 10m -o pi.txt --json
        assert_md5 pi.txt bc3234ae2e3f6ec7737f037b375eabec
        assert_json ".checked and .faults == 0 and all(.rank_table[]; .share > 0.95 / $count and
            .busy_seconds > 0 and .peak_memory_bytes > 0 and (.sent_bytes > 1e7) == ($count > 1))"
    done
    expect 0 ranks 3 digits 1m --base 16 --json
    assert_json '.hash61 == "498550680832086956" and .faults == 0'
}

# One process needs about 150 MB.
test_the_memory_of_ranks_adds_up() {
    expect 3 milu digits 50m --device cpu --memory 100MB --plan
    expect 0 ranks 4 digits 50m --device cpu --memory 100MB --json
    assert_json '.hash61 == "1230216683583080642" and all(.rank_table[]; .peak_memory_bytes <= 1e8)'
}

test_unlike_ranks_multiply_together() {
    local job=(digits 5m --json) expected
    expected=$(milu "${job[@]}" | jq .hash61)
    expect 0 launch -n 1 "$MILU_MPI" "${job[@]}" --threads 3 : \
        -n 1 "$MILU_MPI" "${job[@]}" --isa portable : -n 1 "$MILU_MPI" "${job[@]}" --memory 60MB
    assert_json ".hash61 == $expected and .faults == 0"
}

test_faults_are_caught_and_redone() {
    expect 0 ranks 7 digits 1m --inject-fault series --json
    assert_json '.hash61 == "404089929205932130" and .faults == 1 and .failed_check == "tail"'
    expect 0 ranks 2 digits 1m --inject-fault divide --json
    assert_json '.hash61 == "404089929205932130" and .faults == 1'
    expect 0 ranks 2 digits 1m --inject-fault series --scratch work --json
    assert_json '.hash61 == "404089929205932130" and .faults == 1 and .resumed == false'
    expect 0 ranks 4 digits 1m --inject-fault block --scratch work --json
    assert_json '.hash61 == "404089929205932130" and .faults == 1 and .failed_check == "block"'
}

test_only_rank_0_can_turn_the_checks_off() {
    expect 0 launch -n 1 "$MILU_MPI" zeta3 100k --inject-fault block --json : \
        -n 1 "$MILU_MPI" zeta3 100k --no-check
    assert_json '.checked and .faults == 1 and .failed_check == "block"'
}

test_other_constants() {
    expect 0 ranks 3 digits 1m --constant zeta3 --scratch work --inject-fault series --json
    assert_json '.hash61 == "452046854001924539" and .checked and .faults == 1
        and (.rank_table | all(.share > 0.2))'
    expect 0 ranks 2 sqrt2 1m --scratch work --json
    assert_json '.hash61 == "1667497326575606817" and .checked and .constant == "sqrt2"'
    expect 0 ranks 2 digits 1m --constant e --formula second --json
    assert_json '.hash61 == "1671483603175254900" and .checked and .constant == "e"'
    assert_json ".formula == $(milu e 1 --formula second --json -q | jq .formula)"
    expect 0 ranks 2 sqrt1000000 20 -q
    assert_prints 1000.00000000000000000000
    expect 0 ranks 2 sqrt2 1m --plan --json
    assert_json '.fits and .other_ranks.memory_bytes > 0'
    assert_equal "$(ls work)" ""
}

test_plan() {
    local planned
    expect 0 ranks 4 digits 10m --plan --json
    assert_json '.fits and .rank0_phases == ["write"] and .rank_table[0].memory_bytes == .memory_bytes
        and .other_ranks.memory_bytes == (.rank_table[1:] | map(.memory_bytes) | max)'
    planned=$(jq -c .rank_table "$out")
    expect 0 ranks 4 digits 10m --json
    assert_json "[.rank_table, $planned] | transpose | all(.[0].sent_bytes / .[1].sent_bytes |
        . > 0.95 and . < 1.05)"
    expect 3 launch -n 1 "$MILU_MPI" digits 50m --plan : -n 1 "$MILU_MPI" digits 50m --memory 50MB
    assert_has "$out" "rank      memory"
    assert_has "$out" "fits        no"
    assert_one_error "rank 1 on $(hostname): the parts of 50m digits on each of 2 ranks need"
    assert_has "$err" "are allowed; raise --memory"
}

test_a_faster_rank_takes_more() {
    [[ $(milu devices --json | jq -r .cpu.isa) != portable ]] || skip "one instruction set only"
    expect 0 launch -n 1 "$MILU_MPI" at 20m --threads 1 --json : \
        -n 1 "$MILU_MPI" at 20m --threads 1 --isa portable
    assert_json '.rank_table | .[0].share > .[1].share and (.[0].slow | not) and
        .[1].slow == (.[1].seconds >= 0.2)'
}

test_an_error_on_any_rank_ends_the_job() {
    expect 3 launch -n 2 "$MILU_MPI" at 1t --json : -n 1 "$MILU_MPI" at 1t --device opencl:99
    assert_one_error "rank 2 on $(hostname): "
    assert_json '.error | startswith("rank 2 on")'
    expect 2 ranks 3 at 0
    assert_one_error "position: '0' is too small"
    expect 2 launch -n 1 "$MILU_MPI" at 1 : -n 1 "$MILU_MPI" digits 1
    assert_one_error "start the same command on every rank"
}

# refuses_pair "ARGUMENTS OF RANK 0" "ARGUMENTS OF RANK 1" TEXT
refuses_pair() {
    # shellcheck disable=SC2086
    expect 2 launch -n 1 "$MILU_MPI" $1 : -n 1 "$MILU_MPI" $2
    assert_empty "$out"
    assert_one_error "$3"
}

test_different_jobs_are_refused() {
    refuses_pair "at 1000" "at 2000" \
        "rank 1 on $(hostname) has the job 'at 2000 --count 16', but rank 0 has 'at 1000 --count 16'"
    refuses_pair "estimate montecarlo --terms 1k" "estimate montecarlo --terms 1k --seed 7" \
        "'estimate montecarlo --terms 1000 --seed 7'"
    refuses_pair "kernel integral" "kernel integral --to 4" "--size 1024 --from 0 --to 4'"
    refuses_pair "digits 1000" "digits 1000 --base 16" "'digits 1000 --base 16'"
    refuses_pair "digits 1000" "zeta3 1000" "'digits 1000 --base 10 --constant zeta3'"
    refuses_pair "sqrt2 1000" "sqrt3 1000" "'digits 1000 --base 10 --constant sqrt3'"
    refuses_pair "e 1000" "e 1000 --formula second" "--constant e --formula second'"
}

test_ranks_may_differ_in_how_they_work() {
    expect 0 launch -n 1 "$MILU_MPI" 1k -o pi --scratch a --threads 2 -q : \
        -n 1 "$MILU_MPI" digits 1000 --base 10 --scratch b --isa portable --memory 1GB -o other
    cmp pi <(milu digits 1k -q | head -c -1)
    assert_one_error "warning: the --output of rank 1 on $(hostname) is ignored"
    assert_files "a b pi"
}

test_a_killed_rank_ends_the_job() {
    disturb KILL -n 2 "$MILU_MPI" at 1t : "${traced_rank[@]}" at 1t
    ((code != 0)) || fail "the job succeeded"
    disturb TERM -n 2 "$MILU_MPI" digits 200m -o pi.txt : "${traced_rank[@]}" digits 200m
    assert_equal "$code" 143
    assert_one_error "rank 2 on $(hostname): interrupted"
    assert_files rank
}

# interrupt_at FILE TEXT LAUNCHER_ARGUMENT...: kills the traced rank once FILE holds TEXT.
interrupt_at() {
    launch "${@:3}" >"$out" 2>"$err" &
    wait_until grep -qs "$2" "$1"
    kill -KILL "$(<rank)"
    ! wait $! || fail "the job finished first"
}

test_a_killed_job_resumes_on_other_ranks() {
    local job=(digits 10m --threads 1 --scratch work --json) count
    for count in 3 2; do
        interrupt_at work/part-2-of-3/milu.checkpoint.previous step \
            -n 2 "$MILU_MPI" "${job[@]}" : "${traced_rank[@]}" "${job[@]}"
        expect 0 ranks "$count" "${job[@]}"
        assert_json '.resumed and .checked and .faults == 0 and .hash61 == "674276748858972329"'
        assert_files "rank work"
    done
}

# on_disks "FOLDER OF RANK 0 ..." ARGUMENT...: as if each folder were on a node's own disk.
on_disks() {
    local folder words=()
    for folder in $1; do
        words+=(: -n 1 "$MILU_MPI" "${@:2}" --scratch "$folder")
    done
    launch "${words[@]:1}"
}

test_parts_on_the_disks_of_their_nodes() {
    local job=(digits 10m --threads 1 --json) known='.hash61 == "674276748858972329"'
    interrupt_at b/part-1-of-2/milu.checkpoint.previous step \
        -n 1 "$MILU_MPI" "${job[@]}" --scratch a : "${traced_rank[@]}" "${job[@]}" --scratch b
    cp -r a lonely
    expect 0 on_disks "c b a" "${job[@]}"
    assert_json ".resumed and $known"
    expect 0 on_disks "lonely d" "${job[@]}"
    assert_json "(.resumed | not) and $known"
    assert_has "$err" "no rank can read 1 of them, such as part-1-of-2"
    assert_has "$err" "all the work is done again"
    assert_files "a b c d lonely rank"
}

# Folder a is shared, and each rank has a second on its own node. Rank 0's serve for a rank with none.
test_striped_parts() {
    local job=(digits 3m --threads 1 --json) known
    known=$(milu digits 3m --json -q | jq .hash61)
    interrupt_at a/part-1-of-2/milu.checkpoint.previous step \
        -n 1 "$MILU_MPI" "${job[@]}" --scratch a --scratch b : \
        "${traced_rank[@]}" "${job[@]}" --scratch a --scratch c
    expect 3 launch -n 1 "$MILU_MPI" "${job[@]}" --scratch a --scratch b : -n 2 "$MILU_MPI" "${job[@]}"
    assert_one_error "striped over a and c, but b/part-1-of-2 does not exist"
    expect 0 launch -n 1 "$MILU_MPI" "${job[@]}" --scratch a --scratch b : \
        -n 1 "$MILU_MPI" "${job[@]}" --scratch a --scratch c : -n 1 "$MILU_MPI" "${job[@]}"
    assert_json ".resumed and .faults == 0 and .hash61 == $known"
    assert_files "a b c rank"
}

# The two shares have all the terms, so no rank sums any.
test_checkpoints_of_version_1() {
    local count step
    milu digits 10k -q -o right
    for count in 1 2 3; do
        cp -r "$samples/shares-v1" work
        expect 0 ranks "$count" digits 10k --threads 1 --scratch work -o pi --json
        assert_json '.resumed and .faults == 0 and all(.rank_table[]; .share == 0)'
        cmp pi right
        rmdir work
    done
    for step in rank-0 rank-1; do
        mkdir a b
        cp -r "$samples/shares-v1/$step" b
        expect 0 on_disks "a b" digits 10k -o pi --json
        assert_json '.resumed and .faults == 0 and any(.rank_table[]; .share > 0)'
        cmp pi right
        rmdir a b
    done
    milu digits 20k -q -o right
    for step in series quotient root pi forecast; do
        cp -r "$released/$step" a
        expect 0 on_disks "a b b" digits 20k -o pi --json
        assert_json '.resumed and .faults == 0'
        cmp pi right
        rmdir a b
    done
}

# The sample was killed on three ranks while it had its quotient.
test_checkpoints_in_parts_of_version_1() {
    cp -r "$released/parts" work
    expect 0 ranks 2 digits 20k --scratch work -o pi --json
    assert_json '.resumed and .faults == 0'
    cmp pi <(milu digits 20k -q | head -c -1)
    rmdir work
}

# In FOLDER: what ranks 0, 1 and 5 of `digits 10k` leave when they are killed.
leave_killed_job() {
    cp -r "$samples/shares-v1" "$1"
    cp -r "$1/rank-1" "$1/rank-5"
    mkdir "$1/rank-5-spill"
    touch "$1/rank-5-spill/"{milu.lock,milu-0123456789abcdef.limbs}
}

test_a_resume_with_fewer_ranks_leaves_no_folders() {
    leave_killed_job work
    leave_killed_job other_node
    expect 0 launch -n 1 "$MILU_MPI" digits 10k --scratch work : \
        -n 1 "$MILU_MPI" digits 10k --scratch other_node
    assert_files "other_node work"
    leave_killed_job alone
    expect 0 milu digits 10k --scratch alone
    assert_files "alone other_node work"
}

test_a_finished_job_removes_only_its_own_files() {
    leave_killed_job work
    cp -r work before
    expect 0 milu digits 20k --scratch work
    diff -r -x '*-spill' before work
    rm -r before
    touch work/rank-5/notes work/rank-6
    mkdir work/rank-{07,8x,9}
    expect 0 flock work/rank-9/milu.lock "$MILU" digits 10k --scratch work
    cd work
    assert_files "rank-07 rank-5 rank-5/notes rank-6 rank-8x rank-9 rank-9/milu.lock"
}

test_ranks_spill_to_disk() {
    expect 0 ranks 2 digits 10m --threads 1 --memory 38MB --scratch work -o pi --json
    assert_json '.moved_bytes > 1e8 and all(.rank_table[]; .peak_memory_bytes <= 38e6)'
    assert_md5 pi bc3234ae2e3f6ec7737f037b375eabec
    assert_files "pi work"
}

test_extraction_resumes() {
    local job=(at 100m --threads 1 --scratch work --json)
    interrupt_at work/milu.checkpoint.previous "value done" -n 1 "$MILU_MPI" "${job[@]}" : "${traced_rank[@]}" "${job[@]}"
    expect 2 ranks 1 at 1m --scratch work
    assert_one_error "another job"
    expect 0 ranks 3 "${job[@]}"
    assert_json '.resumed and (.hex | startswith("ecb840e21926ec"))'
    assert_files "rank work"
}

# assert_resumed HEX UNITS: the ranks added up only so many units between them.
assert_resumed() {
    assert_json ".resumed and (.hex | startswith(\"$1\")) and
        (.rank_table | map(.rate * .seconds) | add | round) == $2"
    rmdir work
}

test_an_extraction_of_milu_resumes() {
    cp -r "$released/sum" work
    expect 0 ranks 2 at 1e6 --scratch work --json
    assert_resumed 26c65e52cb459350 $((400015 - 225009))
}

# The sample has four of five tasks, each of 8000003 units.
test_a_released_journal_of_sums_resumes() {
    cp -r "$released/mpi-sums" work
    expect 2 ranks 1 at 1m --scratch work
    assert_one_error "another job"
    expect 0 ranks 2 at 100m --scratch work --json
    assert_resumed ecb840e21926ec 8000003

    cp -r "$released/mpi-sums" work
    sed -i '\| 1/5 |s/e3b3/e3b4/' work/milu.sums
    expect 0 ranks 2 at 100m --scratch work --json
    assert_json '.damaged_checkpoints == 1'
    assert_resumed ecb840e21926ec 16000006
}

test_separate_worlds() {
    expect 2 ranks 1 at 1 --expect-ranks 2
    assert_one_error "--expect-ranks is 2 but this job has 1"
    expect 2 launch -n 1 env OMPI_COMM_WORLD_SIZE=4 "$MILU_MPI" at 1
    assert_one_error "OMPI_COMM_WORLD_SIZE is 4 but this process is alone"
}

test_threads_and_binding() {
    local cpus
    cpus=$(milu devices --json | jq .cpu.threads)
    ((cpus > 1)) || skip "one CPU"
    expect 0 ranks 2 devices --json
    assert_json "(.nodes | length) == 1 and (.nodes[0].ranks | map(.threads) | add) >= $cpus - 1
        and (.nodes[0].ranks | map(.threads) | add) <= $cpus and .nodes[0].cpu.isa != null"
    assert_empty "$err"
    expect 0 launch -n 1 taskset -c "$(taskset -cp $$ | grep -oP ': \K\d+')" "$MILU_MPI" at 1
    assert_has "$err" "are bound to 1 of its"
}

# Every rank's OpenMP runtime would pin its first thread to the same CPU.
test_omp_proc_bind_does_not_pin_unbound_ranks() {
    local job=(estimate leibniz --terms 100t --threads 1) cpus
    OMP_PROC_BIND=true launch -n 1 "$MILU_MPI" "${job[@]}" : "${traced_rank[@]}" "${job[@]}" >"$out" 2>"$err" &
    wait_until is_computing
    cpus=$(grep Cpus_allowed_list "/proc/$(<rank)/status")
    kill -TERM "$(<rank)"
    ! wait $! || fail "the job succeeded"
    assert_equal "$cpus" "$(grep Cpus_allowed_list /proc/self/status)"
}

test_stress() {
    expect 0 ranks 2 stress --for 2s --memory 200MB --device cpu --min-rate 1k --json
    assert_json '.ok and .faults == 0 and all(.rank_table[]; .ok and .rounds > 0 and .rate > 0)'
    expect 1 ranks 2 stress --for 1s --memory 200MB --device cpu --inject-fault series -q
    assert_one_error "rank 1 on $(hostname): core"
    grep -q '^ *1 .*FAILED: core' "$out" || fail "rank 1 is not marked"
}

test_stress_stops_every_rank_on_an_error() {
    expect 1 ranks 3 stress --for 1h --memory 60MB --threads 1 --inject-fault series \
        --stop-on-error --json
    assert_json '.stopped_on_error and (.interrupted | not) and [.rank_table[].ok] == [true, true, false]
        and .first_fault_seconds > 0 and .first_fault_seconds == .rank_table[2].first_fault_seconds
        and (.error | startswith("rank 2 on"))'
}

# One rank's bound holds for the node, whose rate is that of both.
test_a_slow_node_fails_stress() {
    local stress=(stress --for 1s --memory 200MB --threads 1 --json -q)
    expect 1 launch -n 1 "$MILU_MPI" "${stress[@]}" : -n 1 "$MILU_MPI" "${stress[@]}" --min-rate 1t
    assert_one_error "on $(hostname): the machine's rate"
    assert_json '.too_slow and .failed_ranks == 2 and .faults == 0 and
        ((.error | capture("rate of (?<n>[0-9,]+)").n | gsub(","; "") | tonumber) - .rate | fabs) < 2'
}

# The test runs until its log has shown that rank 1 could not start, and that rank 2 made a mistake.
test_the_stress_log_shows_the_failures_of_other_ranks() {
    local stress=(stress --for 30s --threads 1)
    launch "${traced_rank[@]}" "${stress[@]}" --memory 200MB : -n 1 "$MILU_MPI" "${stress[@]}" --memory 1MB : \
        -n 1 "$MILU_MPI" "${stress[@]}" --memory 200MB --inject-fault series >"$out" 2>"$err" &
    wait_until grep -qE 'faults 1 .*FAILED: rank 1, rank 2$|^milu-mpi: ' "$err"
    kill -INT "$(<rank)"
    ! wait $! || fail "the job succeeded"
    assert_has "$err" "FAILED: rank 1, rank 2"
}

# Rank 1 ends more than 10 s after rank 0, but is never silent for that long.
test_a_rank_that_was_stopped_has_not_hung() {
    skip_as_long "takes 30 s"
    local stress=(stress --for 15s --memory 200MB --threads 1 --json)
    launch -n 1 "$MILU_MPI" "${stress[@]}" : "${traced_rank[@]}" "${stress[@]}" >"$out" 2>"$err" &
    wait_until is_computing
    kill -STOP "$(<rank)"
    sleep 13
    kill -CONT "$(<rank)"
    wait $! || fail "the job failed"
    assert_json '.ok and all(.rank_table[]; .seconds >= 15 and .seconds < 16) and .seconds.total > 27'
}

test_interrupted_stress_gives_its_verdict() {
    local stress=(stress --for 1h --memory 200MB --device cpu --json --inject-fault series)
    disturb INT "${traced_rank[@]}" "${stress[@]}" : -n 1 "$MILU_MPI" "${stress[@]}"
    assert_json '.interrupted and (.rank_table | length == 2)'
    ((code != 0)) || fail "the job succeeded"
}

test_a_hung_rank_fails_stress() {
    skip_as_long "takes 30 s"
    local stress=(stress --for 8s --memory 200MB --device cpu)
    disturb STOP -n 1 "$MILU_MPI" "${stress[@]}" : "${traced_rank[@]}" "${stress[@]}"
    assert_equal "$code" 1
    assert_has "$out" "FAILED: it hung"
}

if [[ ${MILU_SANITIZE:-0} == 1 ]] && ((${#chosen[@]} == 0)); then
    chosen=(test_integral test_checkpoints_of_version_1 test_an_error_on_any_rank_ends_the_job
        test_interrupted_stress_gives_its_verdict)
fi
run_tests
