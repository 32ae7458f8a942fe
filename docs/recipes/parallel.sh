#!/bin/sh
# Usage: parallel.sh SHARDS OUT FILE [FLAG...]
# Runs a scenario in shards under GNU parallel, and writes its report to OUT.
# For other machines, each with duelsim and FILE: PARALLEL='--sshloginfile hosts --workdir .'
set -eu
count=$1 out=$2
shift 2
shards=$(mktemp -d)
trap 'rm -r "$shards"' EXIT

# The flags that shape the report go to `merge`, and all others to the shards.
png='' json='' no_report=''
for word; do
    shift
    case $word in
    --png) png=$word ;;
    --json) json=$word ;;
    --no-report) no_report=$word ;;
    *) set -- "$@" "$word" ;;
    esac
done

status=0
seq "$count" | parallel --quote --halt now,fail=1 --results "$shards/{}.shard" \
    duelsim run "$@" --threads 1 --shard "{}/$count" --json >/dev/null 2>"$shards/said" || status=$?
if [ "$status" -ne 0 ]; then
    cat "$shards"/said "$shards"/*.err >&2 || true
    exit "$status"
fi
duelsim merge "$shards"/*.shard --out "$out" ${png:+"$png"} ${json:+"$json"} ${no_report:+"$no_report"}
