"""The duel of workloads/duel.toml in other tools, to compare speeds with: `peers.py numba|numpy|python|icepool`.

It prints one line of JSON with the chance that Basic wins, the duels played and the seconds taken.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from typing import Any

HEALTH = 61
ATTACKS = 4
# By side, Basic and then Expert, both at level 9 and kicking.
STRIKE = (1, 2)
PARRY = (2, 3)
ROLL = (2, 2)
DAMAGE = (2, 0)
CRITICAL = (19, 18)


def blow(side: int, natural: Any, parry: Any, kick: Any, roll: Any) -> Any:
    """The damage of one attack from its four dice, which may be numbers or arrays."""
    total = natural + STRIKE[side]
    parried = (parry == 20) | ((natural < 20) & (parry + PARRY[1 - side] >= total))
    lands = (total > 4) * (1 - parried)
    damage = (kick + DAMAGE[side]) * (1 + (natural >= CRITICAL[side]))
    return lands * damage // (1 + (roll + ROLL[1 - side] >= total))


def one_by_one(duels: int) -> float:
    """Rolls no die that the rules do not ask for."""
    wins = 0
    for _ in range(duels):
        basic = expert = HEALTH
        side = left = 0
        while basic > 0 and expert > 0:
            if left == 0:
                side, left = random.randint(0, 1), 2 * ATTACKS
            natural = random.randint(1, 20)
            total = natural + STRIKE[side]
            if total > 4:
                parry = random.randint(1, 20)
                if parry < 20 and (natural == 20 or parry + PARRY[1 - side] < total):
                    damage = random.randint(1, 6) + DAMAGE[side]
                    if natural >= CRITICAL[side]:
                        damage *= 2
                    if random.randint(1, 20) + ROLL[1 - side] >= total:
                        damage //= 2
                    if side == 0:
                        expert -= damage
                    else:
                        basic -= damage
            side, left = 1 - side, left - 1
        wins += basic > 0
    return wins / duels


def in_arrays(duels: int) -> float:
    """The fighters alternate and neither affects the other's dice, so each pair of attacks is one step."""
    import numpy as np

    rng = np.random.default_rng(1)
    health = np.full((2, duels), HEALTH, np.int16)
    wins = 0.0
    while health.shape[1]:
        for side in (0, 1):
            dice = [rng.integers(1, sides + 1, health.shape[1], np.int16) for sides in (20, 20, 6, 20)]
            health[1 - side] -= blow(side, *dice).astype(np.int16)
        down = health <= 0
        # Where both would fall, whoever had the initiative struck first.
        both = int((down[0] & down[1]).sum())
        wins += int((down[1] & ~down[0]).sum()) + int(rng.binomial(both, 0.5))
        health = health[:, ~down.any(axis=0)]
    return wins / duels


def exactly(_duels: int) -> float:
    """Compares how many attacks each side needs."""
    import icepool

    def attacks_needed(side: int) -> Any:
        d20 = icepool.d20
        damage = icepool.map(lambda *dice: int(blow(side, *dice)), d20, d20, icepool.d6, d20, star=False)
        return damage.simplify().time_to_sum(HEALTH, 400)

    basic, expert = attacks_needed(0), attacks_needed(1)
    return float((basic < expert).probability(True) + (basic == expert).probability(True) / 2)


def peer(name: str) -> tuple[Callable[[int], float], int]:
    if name == "numba":
        import numba

        compiled: Callable[[int], float] = numba.njit(one_by_one)
        compiled(1)
        return compiled, 1_000_000
    return {"python": (one_by_one, 20_000), "numpy": (in_arrays, 500_000), "icepool": (exactly, 0)}[name]


def main() -> None:
    play, duels = peer(sys.argv[1])
    began = time.perf_counter()
    win = play(duels)
    print(json.dumps({"win_a": win, "duels": duels, "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main()
