# shellcheck shell=bash
# What the tests of Spark and Hadoop share. PYSPARK is the folder of the package pyspark.

cluster=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../../cluster")
# shellcheck source=tests/support/cli.sh
source "$cluster/../tests/support/cli.sh"
[[ -d ${PYSPARK:-}/jars ]] || skip "pyspark is not installed"
# These shorten the time that a JVM takes to start.
export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
JAVA_TOOL_OPTIONS+=" -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"

# Makes ./milu, which logs the index of each task to ./started, and runs SCRIPT before doing it.
# In SCRIPT, $task is that index and $here is this folder.
faulty_milu() {
    cat >milu <<END
#!/bin/bash
here=$(printf %q "$PWD") milu=$(printf %q "$MILU")
[[ \$1 == work ]] || exec "\$milu" "\$@"
line=\$(cat)
read -r _ _ _ task _ <<<"\$line"
task=\${task%/*}
echo "\$task" >>"\$here/started"
$1
exec "\$milu" "\$@" <<<"\$line"
END
    chmod +x milu
}

# as_release FOLDER: moves ./milu there, with a GMP where a release has it.
as_release() {
    mkdir -p "$1"/{bin,lib} && mv milu "$1/bin"
    cp "$(ldd "$MILU" | grep -o '/[^ ]*libgmp\.so\.10')" "$1/lib"
}

assert_started() {
    assert_equal "$(sort -nu started | paste -sd ' ')" "$1"
    rm started
}
