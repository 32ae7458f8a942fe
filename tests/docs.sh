#!/usr/bin/env bash
# Runs the `duelsim` commands that README.md and docs/*.md show, in a scratch folder for each page.
#
#   tests/docs.sh [PROGRAM [PAGE...]]      the default program is target/release/duelsim
#
# The folder holds scenarios/, benches/workloads/, the starters of `duelsim init`, and each TOML snippet of the page
# whose first line is `# NAME.toml`. Bad usage and bad input show at once, so a command that is still at work after
# PATIENCE seconds (default 5) is stopped, and counted apart. So is one that needs a shell variable, or a file that the
# reader is to supply.
set -euo pipefail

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

ran=0 stopped=0 skipped=0 failed=0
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
            (cd "$folder" && timeout "${PATIENCE:-5}" bash -c "$command") </dev/null >/dev/null 2>"$scratch/said" || status=$?
            if grep 'cannot read ' "$scratch/said" | grep -qv -e 'scenarios/' -e 'benches/'; then status=skip; fi
        fi
        case $status in
        0 | 1 | 3) ran=$((ran + 1)) ;;
        124) stopped=$((stopped + 1)) ;;
        skip) skipped=$((skipped + 1)) && echo "skipped in ${page#"$root"/}: $command" ;;
        *) failed=$((failed + 1)) && echo "FAILED in ${page#"$root"/}: $command" && cat "$scratch/said" ;;
        esac
    done < <(commands "$page")
done
echo "$ran commands ran to their end, $stopped were stopped at work, $skipped were skipped, $failed failed"
[ "$failed" -eq 0 ] && [ "$ran" -gt 0 ]
