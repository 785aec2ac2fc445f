#!/usr/bin/env bash
# Builds a release's programs against an installed Jerboa, runs them, and prints what they print.
#
#   tests/release/run_program.sh tests/release/97a8022 /usr
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

release=$(realpath "$1")
prefix=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$release/program" "$release/files/maps" "$scratch"
cd "$scratch"

cmake -S program -B build -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" >&2
cmake --build build --parallel "$JOBS" >&2

exec 3< <(exec "$prefix/bin/jerboa" serve --maps maps --listen 127.0.0.1:0 --log-level off)
server=$!
trap 'kill "$server"; rm -rf "$scratch"' EXIT
read -r -t 60 -u 3 _ _ address
for program in build/use_*; do
  echo "== ${program#build/}"
  "$program" "$address"
done
