#!/bin/sh
# Usage: slurm.sh SHARDS OUT FILE [FLAG...]
# Submits a job array of shards, and a job that merges them into OUT once all have succeeded.
# Run it in a folder that the nodes share, with duelsim on the PATH.
set -eu
count=$1 out=$2
shift 2
mkdir -p "$out"
shards=$(mktemp -d "$out/shards-XXXXXX")

array=$(sbatch --parsable --job-name duelsim --array "1-$count" --output "$shards/%a.log" /dev/stdin "$shards" "$@" <<'JOB'
#!/bin/sh
shards=$1
shift
exec duelsim run "$@" --out "$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_MAX"
JOB
)

sbatch --job-name duelsim-merge --dependency "afterok:${array%%;*}" --kill-on-invalid-dep yes \
    --output "$shards/merge.log" /dev/stdin "$shards" "$out" <<'JOB'
#!/bin/sh
exec duelsim merge "$1" --out "$2"
JOB
