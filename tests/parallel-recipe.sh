#!/bin/sh
# Usage: tests/parallel-recipe.sh PATH/TO/duelsim
# The GNU parallel recipe must give every file of one run's report, byte for byte.
set -eu
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

set -- scenarios/gate.toml --duels 20000 --set 'title=A title with spaces' --set levels=5-7
duelsim run "$@" --out "$work/whole" >/dev/null
docs/recipes/parallel.sh 5 "$work/merged" "$@" >/dev/null
diff -r "$work/whole" "$work/merged"
echo "five shards under GNU parallel gave the report of one run"
