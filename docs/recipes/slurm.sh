#!/bin/sh
# Usage: slurm.sh SHARDS OUT FILE [FLAG...]
# Submits a job array of shards, and a job that merges them into OUT once all have ended.
# Run it in a folder that the nodes share, with duelsim on the PATH.
set -eu
count=$1 out=$2
shift 2

# A mistake in the scenario or in a `--set` shows here and now, and nothing is submitted.
(
    last=''
    for word; do
        shift
        case $last:$word in
        *:--png | *:--json | *:--no-report | *:--roll-every-die) ;;
        *:--precision* | --precision:* | *:--memory* | --memory:*) ;;
        *) set -- "$@" "$word" ;;
        esac
        last=$word
    done
    duelsim fingerprint "$@" >/dev/null
)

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

# It runs even if a shard has failed, and then its log names that shard and repeats what it said.
sbatch --job-name duelsim-merge --dependency "afterany:${array%%;*}" --output "$shards/merge.log" \
    /dev/stdin "$shards" --out "$out" ${png:+"$png"} ${json:+"$json"} ${no_report:+"$no_report"} <<'JOB'
#!/bin/sh
duelsim merge "$@" || {
    status=$?
    grep -i -H error "$1"/[0-9]*.log
    exit "$status"
}
JOB
echo "The result, or what went wrong, will be in $shards/merge.log"
