#!/usr/bin/env bash
# shellcheck source=tests/cluster/engines.sh
source "$(dirname -- "$0")/engines.sh"

export SPARK_HOME=$PYSPARK SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
export SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_DIRS=$scratch/local PYSPARK_PYTHON=python3

# submit MASTER ARGUMENT...
submit() {
    timeout 200 bash "$SPARK_HOME/bin/spark-submit" --master "$1" --conf spark.ui.enabled=false \
        "$cluster/spark/milu_spark.py" "${@:2}"
}

# The job has 10 terms. Spark is slow to start, so two runs show everything.
# shellcheck disable=SC2016
test_failures_and_a_restart_change_nothing() {
    local job=(at 1 --count 1 --work-dir 'w [1]' --milu 'a b#c/bin/milu')
    faulty_milu '
        [[ -f ${LD_LIBRARY_PATH##*:}/libgmp.so.10 ]] || exit 3
        [[ $task == 5 && ! -e $here/mended ]] && echo "milu: on fire" >&2 && exit 3
        [[ $task == 7 ]] && mkdir "$here/failed" && exit 3
        if [[ $task == 9 ]] && mkdir "$here/killed"; then
            executor=$PPID
            until [[ $(<"/proc/$executor/comm") == java ]]; do
                executor=$(awk "/^PPid/ { print \$2 }" "/proc/$executor/status")
            done
            grep -q CoarseGrainedExecutorBackend "/proc/$executor/cmdline" && kill -KILL "$executor"
        fi'
    as_release 'a b#c'
    expect 3 submit 'local[1]' "${job[@]}" --tasks 12 --json
    assert_json '.error == "the job failed: milu: on fire" and .missing[0][0] == 5'
    rm started
    touch mended

    expect 0 submit 'local-cluster[2,1,1024]' "${job[@]}"
    assert_prints 2
    assert_has "$err" ExecutorLostFailure
    assert_equal "$(grep -c '^[0-4]$' started) $(grep -c '^7$' started) $(grep -c '^9$' started)" "0 2 2"
    milu split at 1 --count 1 --tasks 12 | milu work -q | sort >expected
    cmp expected <(grep . 'w [1]/sums.txt' | sort -u)
}

test_bad_arguments() {
    local libraries=("$SPARK_HOME"/python/lib/py4j*.zip)
    PYTHONPATH=$SPARK_HOME/..:${libraries[0]} PYTHONDONTWRITEBYTECODE=1 \
        expect 2 python3 "$cluster/spark/milu_spark.py" at 0 --json --milu "$MILU"
    assert_json '.error | contains("too small")'
}

run_tests
