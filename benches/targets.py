"""What a designer waits for, each against a yardstick in the same run, and held to that yardstick's answer.

`python3 benches/targets.py [solvers] [studies] [costs] [sampler] [crowds] [threads]` after `cargo build --release`; with
no word, all of them. A part is skipped unless its yardstick is named in the environment:

- `FIRST_RELEASE` is a release build of commit 87f389e.
- `BASELINE` is a plain simulator of duels that rolls every die, and `REFEREE` one that also plays teams and house rules.
  Each takes `SCENARIO --duels N --threads 1`, and prints JSON whose `matchups` have `win_a` and `duels`.

Times are the least processor time of up to seven runs of the whole process, on one thread.
"""

import math
import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from timing import PROGRAM, Run, least, timed

QUIET = "--threads 1 --json --no-report"


def workload(name: str) -> str:
    return f"benches/workloads/{name}.toml"


def show(job: str, own: float, other: float) -> None:
    print(f"{job:56} {own:8.3f} s against {other:8.3f} s: {other / own:6.2f} times", flush=True)


def against_first_release(job: str, agree: Callable[[Any, Any], bool], flags: tuple[str, str] = (QUIET, QUIET)) -> None:
    own, first = least((PROGRAM, f"{job} {flags[0]}"), (os.environ["FIRST_RELEASE"], f"{job} {flags[1]}"))
    show(job, own.processor_seconds, first.processor_seconds)
    assert agree(own.result, first.result), job


def within(tolerance: float) -> Callable[[Any, Any], bool]:
    def agree(own: Any, first: Any) -> bool:
        pairs = zip(own["matchups"], first["matchups"], strict=True)
        return all(abs(ours["score_a"] - theirs["score_a"]) <= tolerance for ours, theirs in pairs)

    return agree


def solvers() -> None:
    against_first_release(f"solve {workload('armed')}", within(1e-9))
    against_first_release(f"solve {workload('rolled')}", within(1e-9))
    against_first_release(f"solve {workload('boxers')}", within(1e-4))
    against_first_release("solve scenarios/styles-best-play.toml", within(1e-6))


def studies() -> None:
    def is_as_balanced(own: Any, first: Any) -> bool:
        ours, theirs = (result["steps"][-1]["imbalance"] for result in (own, first))
        return bool(ours["interval"][0] <= theirs["interval"][1])

    def values_alike(own: Any, first: Any) -> bool:
        ours, theirs = ({(it["fighter"], it["label"]): it["worth"] for it in result["items"]} for result in (own, first))
        pairs = [(ours[item]["interval"], worth["interval"]) for item, worth in theirs.items()]
        return all(low <= other_high and other_low <= high for (low, high), (other_low, other_high) in pairs)

    # The first release makes edits that nobody would print, so here they are allowed too.
    any_edit = f"{QUIET} --may-empty --move-by 14 --finishers-from 1"
    against_first_release("tune scenarios/three-styles.toml", is_as_balanced, (any_edit, QUIET))
    against_first_release("worth scenarios/three-styles.toml", values_alike)


def costs() -> None:
    def has_all_matchups(own: Any, first: Any) -> bool:
        return len(own["matchups"]) == len(first["matchups"])

    against_first_release(f"run {workload('styles')} --duels 1", has_all_matchups)
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        flags = (f"--threads 1 --json --out {ours}", f"--threads 1 --json --out {theirs}")
        against_first_release(f"run {workload('styles')} --png", within(0.02), flags)


def against_dice(yardstick: str, name: str, duels: int, share: int, flags: str = "") -> None:
    """The yardstick plays one in `share` of the duels, and its time is scaled."""
    own, plain = least(
        (PROGRAM, f"run {workload(name)} --duels {duels} {flags} {QUIET}"),
        (os.environ[yardstick], f"{workload(name)} --duels {duels // share} --threads 1"),
    )
    show(f"run {name} --duels {duels} {flags}", own.processor_seconds, share * plain.processor_seconds)
    for ours, theirs in zip(own.result["matchups"], plain.result["matchups"], strict=True):
        error = math.sqrt(0.25 / ours["duels"] + 0.25 / theirs["duels"])
        assert abs(ours["win_a"] - theirs["win_a"]) < 5 * error, (name, ours["a"], ours["b"])


def sampler() -> None:
    for name, duels in [("duel", 10_000_000), ("styles", 1_000_000), ("pool", 1_000_000), ("gear", 1_000_000)]:
        against_dice("BASELINE", name, duels, 20)
    for name, duels in [("duel", 500_000), ("pool", 20_000)]:
        against_dice("BASELINE", name, duels, 1, "--roll-every-die")


def crowds() -> None:
    against_dice("REFEREE", "house", 1_000_000, 5)
    against_dice("REFEREE", "brawl", 100_000, 1)
    against_dice("REFEREE", "squads", 300_000, 1)


def threads() -> None:
    """By the clock."""

    def on(count: int, job: str) -> Run:
        return timed(PROGRAM, f"solve {job} --json --no-report --threads {count}")

    pair = '--set matchups=[["Expert","Assassin"]]'
    large = f"scenarios/styles-best-play.toml --set levels=15 --set defaults.sdc=100 {pair}"
    for job in (workload("armed"), f"{workload('boxers')} --set levels=4", large):
        turns = [(on(1, job), on(2, job)) for _ in range(3)]
        one, two = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
        show(f"solve {job}, on two threads", two.seconds, one.seconds)
        assert one.result == two.result


PARTS = {
    solvers: "FIRST_RELEASE",
    studies: "FIRST_RELEASE",
    costs: "FIRST_RELEASE",
    sampler: "BASELINE",
    crowds: "REFEREE",
    threads: None,
}

if __name__ == "__main__":
    for part, needs in PARTS.items():
        if part.__name__ not in sys.argv[1:] and len(sys.argv) > 1:
            continue
        if needs is None or needs in os.environ:
            part()
        else:
            print(f"{part.__name__}: skipped, since {needs} is not set")
