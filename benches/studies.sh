#!/usr/bin/env bash
# Times each design study on the shipped styles scenario, as a whole process.
#
#   benches/studies.sh [PROGRAM]      the default program is target/release/duelsim
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
program=${1:-$root/target/release/duelsim}

for study in "sweep styles.assassin.4.damage=0..6" levels worth rulings tune; do
    read -ra words <<<"$study"
    TIMEFORMAT="${words[0]}: %1R s, %1U s of processor time"
    time "$program" "${words[0]}" "$root/scenarios/styles.toml" "${words[@]:1}" --no-report >/dev/null
done
