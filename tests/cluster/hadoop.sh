#!/usr/bin/env bash
# The job on Hadoop's LocalJobRunner. JAR is where to build it.
# shellcheck source=tests/cluster/engines.sh
source "$(dirname -- "$0")/engines.sh"

"$cluster/hadoop/build" "${JAR:?}" "$MILU" "$PYSPARK/jars/*" || exit

# hadoop_jar JAR ARGUMENT...: what `hadoop jar` runs.
hadoop_jar() {
    timeout 200 java -cp "$PYSPARK/jars/*" org.apache.hadoop.util.RunJar "$1" \
        -D "hadoop.tmp.dir=$scratch/hadoop" -D "mapreduce.jobtracker.staging.root.dir=$scratch/staging" \
        -D mapreduce.client.completion.pollinterval=50 "${@:2}"
}

test_extraction() {
    expect 0 hadoop_jar "$JAR" at 1m --json
    assert_json '.hex == "26c65e52cb459350" and .tasks == 16'
    assert_files ""
}

# shellcheck disable=SC2016
test_a_job_started_again_does_only_what_is_missing() {
    local job=(estimate halton --terms 3) folder='w [1],*'
    faulty_milu '
        [[ -f ${0%/*}/libgmp.so.10 ]] || exit 3
        [[ $task == 3 && ! -e $here/mended ]] && exit 3'
    as_release release
    "$cluster/hadoop/build" faulty.jar release/bin/milu "$PYSPARK/jars/*"

    expect 3 hadoop_jar faulty.jar "${job[@]}" --tasks 5 --work-dir "$folder"
    assert_has "$err" "sums are missing for task 3"
    assert_started "0 1 2 3 4"

    # A speculative attempt that also finished, and a file that a crash cut short.
    cp "$(grep -l ' 4/5 ' "$folder"/sums/*)" "$folder/sums/speculative"
    truncate -s 50 "$(grep -l ' 1/5 ' "$folder"/sums/*)"
    touch mended
    expect 0 hadoop_jar faulty.jar "${job[@]}" --work-dir "$folder"
    cmp "$out" <(milu "${job[@]}" -q)
    assert_started "1 3"
    assert_has "$err" "repeats that agreed: 1"

    expect 2 hadoop_jar faulty.jar at 1 --work-dir "$folder" --json
    assert_json '.error | contains("another job")'
}

run_tests
