#!/bin/sh
# Usage: parallel.sh SHARDS OUT FILE [FLAG...]
# Runs a scenario in shards under GNU parallel, and writes its report to OUT.
# For other machines, each with duelsim and FILE: PARALLEL='--sshloginfile hosts --workdir .'
set -eu
count=$1 out=$2
shift 2
shards=$(mktemp -d)
trap 'rm -r "$shards"' EXIT

seq "$count" | parallel --quote --halt now,fail=1 --results "$shards/{}.json.out" \
    duelsim run "$@" --threads 1 --shard "{}/$count" --json >/dev/null
duelsim merge "$shards"/*.json.out --out "$out"
