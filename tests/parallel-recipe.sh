#!/bin/sh
# Usage: tests/parallel-recipe.sh PATH/TO/duelsim
# The recipes for GNU parallel and for Slurm must give every file of one run's report, byte for byte, and show an error.
set -eu
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# A stand-in for Slurm, which runs each job at once and writes its log where Slurm would.
mkdir "$work/bin"
cat >"$work/bin/sbatch" <<'SBATCH'
#!/bin/sh
last=1
while [ "$1" != /dev/stdin ]; do
    case $1 in
    --array) last=${2#1-} ;;
    --output) log=$2 ;;
    esac
    shift
done
shift
job=$(cat)
for task in $(seq "$last"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MAX=$last sh -c "$job" job "$@" >"$(echo "$log" | sed "s/%a/$task/")" 2>&1
done
echo 1
SBATCH
chmod +x "$work/bin/sbatch"
PATH=$work/bin:$PATH

printf 'system = "palladium"\n[fighters]\nA = { style = "basic" }\nB = { style = "expert" }\n' >"$work/two.toml"
sed s/expert/exprt/ "$work/two.toml" >"$work/typo.toml"
set -- "$work/two.toml" --png --precision 0.01 --set 'title=A title with spaces' --set levels=5-7
duelsim run "$@" --out "$work/whole" >/dev/null
test -s "$work/whole/rounds.png"

for recipe in parallel slurm; do
    "docs/recipes/$recipe.sh" 5 "$work/$recipe" "$@" >/dev/null
    diff -r -x 'shards-*' "$work/whole" "$work/$recipe"

    status=0
    "docs/recipes/$recipe.sh" 2 "$work/none" "$work/typo.toml" 2>"$work/said" || status=$?
    test "$status" -eq 2
    grep -q exprt "$work/said"
    echo "$recipe.sh gave the report of one run from five shards, and showed a typo"
done

# Only the shards can find this mistake.
docs/recipes/slurm.sh 2 "$work/failed" "$work/two.toml" --precision 7 >/dev/null
grep -q "invalid value '7'" "$work"/failed/shards-*/merge.log
