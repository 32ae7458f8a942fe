"""What adaptive play loses against best play, and what it costs.

`python3 benches/adaptive.py [palladium] [blocking-pool] [cost]` after `cargo build --release`; with no word, all of them.
It fails if a loss is beyond what the manual promises. Each matchup's three scores go to standard error.
"""

import itertools
import json
import os
import random
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from timing import PROGRAM

MATCHUPS = 40
DUELS = {"palladium": 200_000, "blocking-pool": 40_000}
# A matchup counts as solvable if best play fits in this many megabytes, and takes no more seconds of one core than this.
MEMORY = {"palladium": 300, "blocking-pool": 60}
SECONDS = 6

Table = dict[str, Any]

PALLADIUM_RULINGS: Table = {
    "knockout": "stuns",
    "failed_special": "hits",
    "defender_wins_ties": False,
    "natural_1_misses": True,
    "roll_costs_attack": True,
    "no_attacks_left": "cannot",
    "throw_initiative": "next-melee",
    "jump_cost": "attack",
    "entangle": "pins",
    "anyone_entangles": True,
    "only_20_stops_20": False,
    "roll_stops_knockdown": True,
}
PALLADIUM_RULES = [
    "wounds",
    "fatigue",
    "tiring-parries",
    "dodging-bullets",
    "fumbles",
    "dice-criticals",
    "piercing-criticals",
    "armor-overflow",
    "tough-hide",
    "bleeding",
    "regeneration",
    "one-initiative",
    "simultaneous-attack",
    "feint",
    "ear-box",
]
POOL_RULINGS: Table = {
    "provoke": "crossing",
    "opportunities_provoke": False,
    "grapplers_threaten": False,
    "pursuit": "at-once",
    "recover_on_disengage": True,
    "damage_rules": "modern",
    "flat_footed": False,
    "recovery": "both",
    "standing_provokes": False,
    "halving": "up",
}
POOL_RULES = [
    "escalation",
    "wounds",
    "broken-guard",
    "rolled-defense",
    "fumbles",
    "momentum",
    "breather",
    "combos",
    "uppercut",
    "trip",
    "stunning-blow",
    "guard",
    "shield",
    "second-wind",
    "all-out",
]


@dataclass
class Run:
    seconds: float
    matchup: Table


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value)


def play(scenario: Table, a: str, b: str | None, duels: int, *flags: str) -> Run | None:
    """Samples the matchup with these tactics, or gives None if it is too large."""
    left, right = scenario["fighters"].values()
    fighters = {"A": left | {"tactic": a}, "B": right | {"tactic": b or right["tactic"]}}
    whole = scenario | {"fighters": fighters, "duels": duels, "max_rounds": 1000}
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file, tempfile.TemporaryFile() as output:
        file.write("".join(f"{key} = {toml(value)}\n" for key, value in whole.items()))
        file.flush()
        command = [PROGRAM, "run", file.name, "--json", "--no-report", "--threads", "1", *flags]
        command += ["--memory", str(MEMORY[scenario["system"]])] if "optimal" in (a, b) else []
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        if "optimal" in (a, b):
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (SECONDS, SECONDS))
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) in (4, -signal.SIGKILL) and "optimal" in (a, b):
            return None
        assert status == 0, toml(whole)
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, json.load(output)["matchups"][0])


def some(dice: random.Random, table: Table, most: int) -> Table:
    return {key: table[key] for key in dice.sample(sorted(table), dice.randint(0, most))}


def palladium(dice: random.Random) -> Table:
    armored = dice.choice([[], [], [], ["A"], ["B"], ["A", "B"]])
    # Armour multiplies what best play must solve, so those who wear it get less health.
    most_health = [45, 28, 16][len(armored)]
    level = dice.randint(1, 13)

    def fighter(name: str) -> Table:
        styles = ["basic", "expert", "martial-arts", "assassin"] * 2 + ["judo", "karate", "aikido", "commando"]
        keys: Table = {"style": dice.choice(styles), "level": level + dice.randint(0, 2), "sdc": 0}
        keys |= {"hit_points": dice.randint(most_health * 2 // 3, most_health)}
        keys |= some(dice, {"ps": dice.randint(16, 20), "pp": dice.randint(16, 22)}, 2)
        if dice.random() < 0.5:
            keys["weapon"] = dice.choice(["knife", "club", "short-sword", "staff", {"damage": "2D6", "kind": "ranged"}])
        if name in armored:
            keys["armor"] = {"ar": dice.randint(10, 15), "sdc": dice.randint(8, 14)}
        return keys | {"tactic": dice.choice(["standard", "standard", "slugger", "headhunter", "wrestler", "cautious"])}

    scenario = {"system": "palladium", "rulings": some(dice, PALLADIUM_RULINGS, 3)}
    return scenario | {
        "fighters": {name: fighter(name) for name in "AB"},
        "house_rules": dice.sample(PALLADIUM_RULES, dice.randint(0, 2)),
    }


def blocking_pool(dice: random.Random) -> Table:
    level = dice.choice([1, 1, 2, 2, 3, 3, 4, 6])

    def fighter() -> Table:
        keys: Table = {"level": level, "hit_points": dice.randint(8, 12) + 2 * level, "feats": ["combat-martial-arts"]}
        keys |= some(dice, {"str": dice.randint(12, 17), "dex": dice.randint(10, 16)}, 2)
        keys |= dice.choice(
            [
                {},
                {"movesets": ["boxing"]},
                {"movesets": ["boxing"]},
                {"movesets": ["kicking"]},
                {"weapon": {"damage": "1d6"}},
                {
                    "weapon": {"damage": "1d8"},
                    "movesets": [dice.choice(["power", "swiftness", "takedowns", "grappling", "rounded"])],
                },
            ]
        )
        if dice.random() < 0.2:
            keys |= {"feats": ["combat-martial-arts", "observant-recovery"], "spot": 6}
        return keys | {
            "tactic": dice.choice(["standard", "standard", "slugger", "opener", "boxer", "grappler", "recoverer"])
        }

    rulings = some(dice, POOL_RULINGS, 3) | dice.choice(
        [{}, {"pool_floor": -4}, {"pool_floor": -6}, {"pool_floor": -8}]
    )
    scenario = {"system": "blocking-pool", "rulings": rulings}
    return scenario | {
        "fighters": {name: fighter() for name in "AB"},
        "house_rules": dice.sample(POOL_RULES, dice.randint(0, 2)),
    }


def points(scenario: Table, tactic: str) -> float | None:
    """A's score with this tactic. It is exact if he plays his best."""
    is_best = tactic == "optimal"
    run = play(scenario, tactic, None, 1 if is_best else DUELS[scenario["system"]])
    return None if run is None else 100 * float(run.matchup["value_a" if is_best else "score_a"])


def losses(make: Callable[[random.Random], Table]) -> Iterator[tuple[float, float]]:
    """For each solvable matchup, what `adaptive` and `standard` score less than the best reply to B's list."""
    dice = random.Random(1)
    while True:
        scenario = make(dice)
        best = points(scenario, "optimal")
        if best is None:
            continue
        adaptive, standard = (points(scenario, tactic) for tactic in ("adaptive", "standard"))
        assert adaptive is not None and standard is not None
        print(f"{best:.2f} {adaptive:.2f} {standard:.2f} {toml(scenario)}", file=sys.stderr, flush=True)
        yield best - adaptive, best - standard


def measure(name: str, make: Callable[[random.Random], Table], most_mean: float, most: float) -> None:
    adaptive, standard = zip(*itertools.islice(losses(make), MATCHUPS))
    cells = [f"{statistics.mean(lost):.2f} | {max(lost):.2f}" for lost in (adaptive, standard)]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    assert statistics.mean(adaptive) <= most_mean and max(adaptive) <= most


def seconds(scenario: Table, tactics: tuple[str, str], *flags: str) -> float:
    """The least processor time of three runs of one duel."""
    runs = (play(scenario, *tactics, 1, *flags) for _ in range(3))
    return min(run.seconds for run in runs if run)


def cost() -> None:
    """What a run takes more than between scripts: if one side adapts, if both do, and if both do and tables are built."""
    sword = {"weapon": "long-sword", "hit_points": 50, "sdc": 60}
    boxer: Table = {"feats": ["combat-martial-arts"], "movesets": ["boxing"]}
    feats = ["defensive-martial-arts", "combat-reflexes", "power-attack", "bounce-back", "tough-it-out"]
    veteran = boxer | {"feats": boxer["feats"] + feats, "dex": 16, "tumble": 8, "concentration": 8, "power_attack": 2}
    pairs: list[tuple[str, str, Table, Table]] = [
        ("Expert 5 and Basic 5", "palladium", {"style": "expert", "level": 5}, {"style": "basic", "level": 5}),
        (
            "Martial Arts 15 and Assassin 15",
            "palladium",
            {"style": "martial-arts", "level": 15},
            {"style": "assassin", "level": 15},
        ),
        (
            "two swordsmen in chain",
            "palladium",
            sword | {"style": "expert", "level": 8, "armor": "chain"},
            sword | {"style": "basic", "level": 8, "armor": "chain"},
        ),
        *[
            (f"two boxers of level {level}", "blocking-pool", boxer | {"level": level}, boxer | {"level": level})
            for level in (1, 5, 10, 20)
        ],
        ("the same with five more feats", "blocking-pool", veteran | {"level": 20}, veteran | {"level": 20}),
    ]
    for name, system, a, b in pairs:
        scenario = {"system": system, "fighters": {"A": a, "B": b}}
        dice = "--roll-every-die"
        cases = [("standard", [dice]), ("adaptive", [dice]), ("adaptive", [])]
        more = [
            seconds(scenario, ("adaptive", foe), *flags) - seconds(scenario, ("standard", "standard"), *flags)
            for foe, flags in cases
        ]
        print(f"| {name} | {' | '.join(f'{1000 * time:.0f}' for time in more)} |", flush=True)


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {
        "palladium": lambda: measure("Palladium", palladium, 0.5, 2),
        "blocking-pool": lambda: measure("Blocking Pool", blocking_pool, 3, 100),
        "cost": cost,
    }
    for word in sys.argv[1:] or parts:
        parts[word]()
