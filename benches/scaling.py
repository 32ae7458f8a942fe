"""How time and memory grow with the job, and whether a billion duels agree with the solver.

`python3 benches/scaling.py [growth] [threads] [teams] [billion] [studies]` after `cargo build --release`; with no word, all of them.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

from timing import PROGRAM, Run, timed

DUEL = "benches/workloads/duel.toml"


def once(arguments: str) -> Run:
    return timed(PROGRAM, f"{arguments} --json --no-report")


def best(arguments: str) -> Run:
    return min((once(arguments) for _ in range(2)), key=lambda run: run.seconds)


def growth() -> None:
    """Each job against the first, on one thread."""
    one = f"run {DUEL} --threads 1 --set max_rounds=10000 --duels"
    health = "--set defaults.sdc=0 --set defaults.hit_points="
    ten = ",".join(f'F{n}={{style="{"basic" if n % 2 else "expert"}"}}' for n in range(20))
    pairs = ",".join(f'["F{n + 1}","F{n}"]' for n in range(0, 20, 2))
    jobs = {
        "300k duels, 61 health": f"{one} 300k",
        "10 times the duels": f"{one} 3M",
        "10 times the matchups": f"{one} 300k --set fighters={{{ten}}} --set matchups=[{pairs}]",
        "10 times the health": f"{one} 300k {health}610",
        "10,000 health (164 times)": f"{one} 300k {health}10000",
    }
    runs = {name: best(arguments) for name, arguments in jobs.items()}
    unit = next(iter(runs.values())).seconds
    for name, run in runs.items():
        print(f"{name:28} {run.seconds:7.3f} s  {run.seconds / unit:6.1f} times  {run.megabytes:4.0f} MB")


def threads() -> None:
    for name, duels in [("duel", "20M"), ("styles", "200k"), ("pool", "400k"), ("gear", "1M")]:
        one, two = (best(f"run benches/workloads/{name}.toml --duels {duels} --threads {n}") for n in (1, 2))
        assert one.result == two.result
        print(f"{name:8} two threads: {one.seconds / two.seconds:.2f} times, {two.megabytes:.0f} MB")


def teams() -> None:
    """Processor time for each attack, and memory, as equal teams grow. Each size plays about as many attacks."""
    for file, member in (("brawl", "Thug"), ("squads", "Opener")):
        unit = 0.0
        for size in (5, 10, 20, 50):
            sides = f'--set teams={{Red={{{member}={size}}}}} --set matchups=[["Red","Red"]] --set levels=4'
            job = f"run benches/workloads/{file}.toml --threads 1 {sides} --duels {500_000 // size}"
            run = min((once(job) for _ in range(2)), key=lambda run: run.processor_seconds)
            matchup = run.result["matchups"][0]
            assert abs(matchup["score_a"] - 0.5) < 5 * math.sqrt(0.25 / matchup["duels"])
            each = 1e9 * run.processor_seconds / sum(side["strikes"] for side in matchup["tally"]["fighters"])
            unit = unit or each
            print(f"{file:7} {size:2} a side: {each:4.0f} ns an attack, {each / unit:.2f} times, {run.megabytes:.0f} MB")


def billion() -> None:
    """The largest deviation, in standard errors, of any bin of the outcomes, the rounds and the damage."""
    for file in (DUEL, "tests/cases/pool-provoke.toml"):
        run = once(f"run {file} --duels 1e9")
        sampled, exact = run.result["matchups"][0], once(f"solve {file}").result["matchups"][0]
        pairs = [(sampled["win_a"] * 1e9, exact["win_a"])]
        histograms: list[Callable[[Any], Any]] = [
            lambda tally: tally["rounds"],
            lambda tally: tally["fighters"][0]["damage_a_duel"],
            lambda tally: tally["fighters"][1]["damage_a_duel"],
        ]
        for of in histograms:
            pairs += zip(of(sampled["tally"])["weights"], of(exact["tally"])["weights"], strict=False)
        errors = [(count - 1e9 * p) / math.sqrt(1e9 * p * (1 - p)) for count, p in pairs if 1e9 * p > 20]
        worst, spread = max(map(abs, errors)), math.sqrt(sum(z * z for z in errors) / len(errors))
        assert worst < 5
        print(f"{file}: win {errors[0]:+.2f}, worst of {len(errors)} bins {worst:.2f}, root mean square {spread:.2f};")
        print(f"    {run.seconds:.0f} s, {run.megabytes:.0f} MB")


def studies() -> None:
    styles = "scenarios/styles.toml"
    sweep = f"sweep {styles} styles.assassin.4.damage=0..6"
    others = [f"{study} {styles}" for study in ("levels", "worth", "rulings", "tune")]
    for arguments in [sweep, *others, "solve scenarios/styles-best-play.toml"]:
        run = once(arguments)
        print(f"{run.seconds:6.1f} s  {run.megabytes:5.0f} MB  {arguments}")


if __name__ == "__main__":
    for part in (growth, threads, teams, billion, studies):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
