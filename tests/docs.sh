#!/usr/bin/env bash
# Runs the `duelsim` commands that README.md and docs/*.md show, in a scratch folder for each page.
#
#   tests/docs.sh [PROGRAM [PAGE...]]      the default program is target/release/duelsim
#
# The folder holds scenarios/, benches/workloads/, the starters of `duelsim init`, and each TOML snippet of the page
# whose first line is `# NAME.toml`. Every command runs to its end. One that takes more than PATIENCE seconds (default 5)
# is run again on one level alone, or in full if it needs its levels. One that waits until it is stopped, as `serve` does,
# must have said something by then. One that needs a shell variable or a file of the reader's own is skipped and named.
set -euo pipefail
LONGEST=900

root=$(cd "$(dirname "$0")/.." && pwd)
program=$(realpath "${1:-$root/target/release/duelsim}")
pages=("${@:2}")
[ ${#pages[@]} -gt 0 ] || pages=("$root"/README.md "$root"/docs/*.md)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
ln -s "$program" "$scratch/bin/duelsim"
PATH=$scratch/bin:$PATH

# A page's commands, one a line: those in fenced blocks, with their continuation lines joined.
commands() {
    awk '/^ *```/ { fenced = !fenced; next }
         fenced && sub(/\\$/, "") { start = start $0; next }
         fenced { line = start $0; start = ""
                  sub(/^ *(\$ )?/, "", line); sub(/^cargo run --release --/, "duelsim", line)
                  if (line ~ /^duelsim /) print line }' "$1"
}

write_snippets() {
    awk '/^```/ { if (file) close(file); file = ""; first = /^```toml/; next }
         first && /^# [a-z0-9-]+\.toml$/ { file = $2 }
         { first = 0 }
         file { print > file }' "$1"
}

# Runs a command in the page's folder for at most so many seconds.
attempt() {
    (cd "$folder" && timeout "$1" bash -c "$2") </dev/null >"$scratch/printed" 2>"$scratch/said"
}

# The same command on smaller input. A later `--set levels` of its own still counts.
smaller() {
    local name=${1#duelsim } less="--set levels=1"
    name=${name%% *}
    [[ $name == tune && $1 != *--edits* ]] && less+=" --edits 1"
    echo "duelsim $name $less${1#duelsim "$name"}"
}

ran=0 shrunk=0 skipped=0 failed=0
for page in "${pages[@]}"; do
    page=$(realpath "$page")
    folder=$(mktemp -d -p "$scratch")
    mkdir "$folder/benches"
    cp -r "$root/scenarios" "$folder"
    cp -r "$root/benches/workloads" "$folder/benches"
    (cd "$folder" && duelsim init >/dev/null && write_snippets "$page")
    while IFS= read -r command; do
        status=0
        command=${command/#duelsim serve/duelsim serve --no-open}
        if [[ $command == *[\$~]* ]]; then
            status=skip
        else
            # A second try would find the file of the first.
            [[ $command == *--write* ]] && patience=$LONGEST || patience=${PATIENCE:-5}
            attempt "$patience" "$command" || status=$?
            if [[ $status == 124 && ($command == "duelsim serve"* || $command == *--watch*) ]]; then
                [ -s "$scratch/printed" ] && status=0
            elif [[ $status == 124 ]]; then
                status=0
                attempt "$LONGEST" "$(smaller "$command")" || status=$?
                if [[ $status == 2 ]]; then
                    status=0
                    attempt "$LONGEST" "$command" || status=$?
                else
                    shrunk=$((shrunk + 1))
                fi
            fi
            if grep 'cannot read ' "$scratch/said" | grep -qv -e 'scenarios/' -e 'benches/'; then status=skip; fi
        fi
        case $status in
        0 | 1 | 3) ran=$((ran + 1)) ;;
        skip) skipped=$((skipped + 1)) && echo "skipped in ${page#"$root"/}: $command" ;;
        *) failed=$((failed + 1)) && echo "FAILED in ${page#"$root"/}: $command" && cat "$scratch/said" ;;
        esac
    done < <(commands "$page")
done
echo "$ran commands ran to their end, $shrunk of them on smaller input; $skipped were skipped, $failed failed"
[ "$failed" -eq 0 ] && [ "$ran" -gt 0 ]
