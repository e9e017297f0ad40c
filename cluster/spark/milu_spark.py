"""Runs `milu at` or `milu estimate` on Spark.

`milu split` cuts the job into task lines, the executors turn them into sum lines with `milu work`,
and `milu merge` adds those up. Spark only carries the lines. A task that ran twice is counted once.

spark-submit joins this program's stderr to its stdout, so a result comes with no summary.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from py4j.protocol import Py4JJavaError
from pyspark import Accumulator, AccumulatorParam, SparkConf, SparkContext, SparkFiles

WORK_OPTIONS = ("device", "threads", "isa", "grid", "block")
TASKS_PER_CORE = 4
# Bounds on the seconds without a new executor after which a cluster is taken to be complete.
SETTLE_MIN, SETTLE_MAX = 2.0, 15.0


class Sums:
    """Sum lines. Those of the driver also go to a file, as each task ends."""

    def __init__(self, file: Path | None = None) -> None:
        self.file = file
        self.lines: list[bytes] = []
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a+b") as stream:
                stream.seek(0)
                self.lines = stream.read().splitlines()

    def extend(self, lines: Sequence[bytes]) -> None:
        self.lines.extend(lines)
        if self.file:
            # A full disk costs the chance to resume, and must not cost the job as well.
            with suppress(OSError), self.file.open("ab") as stream:
                # The first newline ends a line that a crash may have cut short.
                stream.write(b"\n" + b"\n".join(lines))
                stream.flush()
                os.fsync(stream.fileno())


class SumsParam(AccumulatorParam):  # type: ignore[misc]
    """An accumulator is how Spark tells the driver of each task before the job is over."""

    def zero(self, value: Sums) -> Sums:
        return Sums()

    def addInPlace(self, value1: Sums, value2: Sums | bytes) -> Sums:
        value1.extend(value2.lines if isinstance(value2, Sums) else [value2])
        return value1


def work(name: str, options: Sequence[str], finished: Accumulator, task: bytes) -> None:
    """Runs on an executor, where Spark has put the program."""
    program = SparkFiles.get(name)
    command = [program, "work", "--quiet", *options]
    # The shipped files may be links, so milu would not find GMP by its own place.
    folders = [os.environ.get("LD_LIBRARY_PATH"), os.path.dirname(program)]
    environment = os.environ | {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}
    done = subprocess.run(command, input=task, capture_output=True, check=False, env=environment)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()
        raise RuntimeError(cause or f"milu work ended with code {done.returncode}")
    finished.add(done.stdout.strip())


def find_milu() -> str | None:
    """The build of this checkout, or the milu that this file was installed with, or any."""
    root = Path(__file__).resolve().parent / ".." / ".."
    return shutil.which("milu", path=f"{root}/build:{root}/bin") or shutil.which("milu")


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        usage="spark-submit %(prog)s at|estimate ... [OPTION]...",
        description="Runs milu at or milu estimate on Spark.",
        epilog="example: spark-submit --master yarn %(prog)s at 1t --tasks 4000",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "--tasks", metavar="T", help=f"tasks to cut the job into (default: {TASKS_PER_CORE} a core)"
    )
    add("--work-dir", metavar="DIR", type=Path, help="keep sums here; run again to resume")
    add("--milu", metavar="PROGRAM", default=find_milu(), help="the program to ship")
    add("--json", action="store_true", help="print one JSON object instead of text")
    add("-q", "--quiet", action="store_true", help="show none of the warnings of Spark")
    for name in WORK_OPTIONS:
        add(f"--{name}", help="passed to milu work on the executors")
    options, workload = parser.parse_known_args()
    options.milu = options.milu and shutil.which(options.milu)
    if not options.milu:
        parser.error("the program milu was not found; name it with --milu")
    return options, workload


def finish(
    options: argparse.Namespace, words: Sequence[str], sums: Sums, cause: str = ""
) -> NoReturn:
    """Runs milu for the last time and shows what it says. `cause` is why Spark gave up."""
    command = [options.milu, *words, "--quiet", *["--json"] * options.json]
    done = subprocess.run(command, input=b"\n".join(sums.lines), capture_output=True, check=False)
    if options.json:
        print(json.dumps(json.loads(done.stdout) | ({"error": cause} if cause else {}), indent=2))
    else:
        sys.stdout.buffer.write(done.stdout)
        sys.stderr.buffer.write(f"milu_spark: {cause}\n".encode() if cause else done.stderr)
    sys.exit(3 if cause else done.returncode)


def split(options: argparse.Namespace, job: Sequence[str], sums: Sums) -> list[bytes]:
    """The tasks that have no sum yet. Exits where milu refuses the job."""
    words = ["split", "--done=-", *job]
    done = subprocess.run(
        [options.milu, *words], input=b"\n".join(sums.lines), capture_output=True, check=False
    )
    if done.returncode:
        finish(options, words, sums)
    return done.stdout.splitlines()


def count_cores(spark: SparkContext) -> int:
    """The cores of the executors, once they have registered.

    defaultParallelism counts only the executors that have registered so far, and a standalone
    master does not say how many will. They are all launched together, so this waits for the first
    with an empty job, and then until as long again has passed without another.
    """
    if re.fullmatch(r"local(\[.*\])?", spark.master):
        return int(spark.defaultParallelism)
    started = time.monotonic()
    spark.parallelize([], 1).count()
    settle = min(max(time.monotonic() - started, SETTLE_MIN), SETTLE_MAX)
    cores, deadline = 0, 0.0
    while True:
        if (registered := int(spark.defaultParallelism)) > cores:
            cores, deadline = registered, time.monotonic() + settle
        elif time.monotonic() > deadline:
            return cores
        time.sleep(0.1)


def run_tasks(
    spark: SparkContext, options: argparse.Namespace, tasks: Sequence[bytes], sums: Sums
) -> None:
    options.threads = options.threads or spark.getConf().get("spark.task.cpus", "1")
    given = [f"--{name}={value}" for name in WORK_OPTIONS if (value := getattr(options, name))]
    program = Path(options.milu).resolve()
    spark.addFile(program.as_uri())
    if (gmp := program.parent.parent / "lib" / "libgmp.so.10").is_file():  # as in a release
        spark.addFile(gmp.as_uri())
    worker = partial(work, program.name, given, spark.accumulator(sums, SumsParam()))
    spark.parallelize(tasks, len(tasks)).foreach(worker)


def first_cause(error: Py4JJavaError) -> str:
    text = str(error.java_exception)
    own = re.search(r"^RuntimeError: (.*)", text, re.MULTILINE)
    return own[1] if own else text.splitlines()[0]


def main() -> None:
    options, workload = parse_arguments()
    sums = Sums(options.work_dir and options.work_dir / "sums.txt")
    # Without --tasks, a resumed job keeps its count, and a new one gets it from the cluster's size.
    count = [f"--tasks={options.tasks}"] if options.tasks else []
    undecided = not count and not any(sums.lines)
    tasks = split(options, [*workload, *(["--tasks=1"] if undecided else count)], sums)

    cause = ""
    if tasks:
        conf = SparkConf().setAppName(" ".join(["milu", *workload]))
        conf.setIfMissing("spark.log.level", "ERROR" if options.quiet else "WARN")
        with SparkContext(conf=conf) as spark:
            try:
                if undecided:
                    count = [f"--tasks={TASKS_PER_CORE * count_cores(spark)}"]
                    tasks = split(options, [*workload, *count], sums)
                run_tasks(spark, options, tasks, sums)
            except Py4JJavaError as error:
                cause = f"the job failed: {first_cause(error)}"
    finish(options, ["merge", "--skip-damaged"], sums, cause)


if __name__ == "__main__":
    try:
        main()
    except OSError as trouble:
        print(f"milu_spark: {trouble}", file=sys.stderr)
        sys.exit(3)
