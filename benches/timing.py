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
# Jobs are not repeated more often than this, nor once their runs have taken this many seconds.
MOST_TURNS = 7
PATIENCE = 45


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


def least(*jobs: tuple[str, str]) -> list[Run]:
    """For each program and its arguments, the run with the least processor time. They take turns, so that a busy spell
    of the machine falls on all alike."""
    turns: list[list[Run]] = []
    while len(turns) < MOST_TURNS and sum(run.seconds for turn in turns for run in turn) < PATIENCE:
        turns.append([timed(*job) for job in jobs])
    return [min(runs, key=lambda run: run.processor_seconds) for runs in zip(*turns, strict=True)]
