#!/usr/bin/env bash
# Installs duelsim as a stranger would, from a package archive and from a git URL, and uses it in an empty folder.
# It installs what is committed. Arguments go to `cargo install`; to reuse a warm build:
#
#   CARGO_TARGET_DIR=$PWD/target tests/install.sh --debug
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}

# Runs the program installed under $scratch/$1.
try() {
    mkdir "$scratch/$1-empty"
    (
        cd "$scratch/$1-empty"
        PATH=$scratch/$1/bin:$PATH
        duelsim init >/dev/null
        for starter in *.toml; do
            duelsim run "$starter" --duels 1000 >/dev/null
            test -s "reports/${starter%.toml}/index.html"
            test -s "reports/${starter%.toml}/standings.svg"
        done
        duelsim serve --no-open --port 0 >address &
        trap 'kill $!' EXIT
        for _ in {1..100}; do [ -s address ] || sleep 0.1; done
        curl --silent --fail --noproxy '*' "$(head -1 address)" | grep -c '<script' >/dev/null
    )
    echo "installed from the $1, ran the starters, and served the workbench"
}

git clone --quiet "$root" "$scratch/clone"
cargo package --quiet --locked --no-verify --manifest-path "$scratch/clone/Cargo.toml" --target-dir "$scratch/packed"
tar -xzf "$scratch"/packed/package/duelsim-*.crate -C "$scratch"
cargo install --quiet --locked --root "$scratch/archive" --path "$scratch"/duelsim-*/ "$@"
try archive

cargo install --quiet --locked --root "$scratch/repository" --git "file://$scratch/clone" duelsim "$@"
try repository
