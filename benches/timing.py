"""Times one run of a whole program, for the benchmarks beside this file."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("DUELSIM", str(ROOT / "target/release/duelsim"))
# A job is not repeated once its runs have taken this many seconds.
PATIENCE = 10


@dataclass
class Run:
    seconds: float
    processor_seconds: float
    megabytes: float
    result: Any


def timed(program: str, arguments: str) -> Run:
    """The program must print JSON."""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        child = subprocess.Popen([program, *arguments.split()], cwd=ROOT, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0, arguments
        output.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, json.load(output))


def least(program: str, arguments: str) -> Run:
    """Of up to three runs, the one with the least processor time."""
    runs: list[Run] = []
    while len(runs) < 3 and sum(run.seconds for run in runs) < PATIENCE:
        runs.append(timed(program, arguments))
    return min(runs, key=lambda run: run.processor_seconds)
