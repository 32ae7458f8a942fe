#!/usr/bin/env bash
# Regenerates the committed reports from the commands in reports/commands.txt.
#
#   reports/update.sh          the quick ones, and the costly ones whose inputs have changed
#   reports/update.sh --all    all of them
#   reports/update.sh --check  the quick ones; fails if a report differs or a costly one is stale
set -euo pipefail
cd "$(dirname "$0")/.."
duelsim=${DUELSIM:-target/release/duelsim}
mode=${1:-}
stale=0

while read -r cost folder command file flags; do
  [[ -z $cost || $cost == \#* ]] && continue
  read -r -a flags <<<"$flags"
  stamp=reports/$folder/inputs.sha256
  if [[ $cost == costly ]]; then
    inputs=$({ "$duelsim" fingerprint "$file" && echo "$command $file ${flags[*]}"; } | sha256sum | cut -d' ' -f1)
    [[ $mode != --all && -e $stamp && $(<"$stamp") == "$inputs" ]] && continue
    if [[ $mode == --check ]]; then
      echo "reports/$folder is stale: run reports/update.sh" >&2
      stale=1
      continue
    fi
  fi
  echo "reports/$folder ($SECONDS s)"
  "$duelsim" "$command" "$file" "${flags[@]}" --out "reports/$folder" >/dev/null </dev/null
  [[ $cost == costly ]] && echo "$inputs" >"$stamp"
done <reports/commands.txt

if [[ $mode == --check && -n $(git status --porcelain reports) ]]; then
  git status --short reports >&2
  echo "the committed reports differ from these: run reports/update.sh and commit" >&2
  stale=1
fi
exit "$stale"
