#!/usr/bin/env bash
# Installs what is missing, builds build/jerboa, and runs it.
#
#   scripts/run.sh                    serves the demo maps
#   scripts/run.sh --workers 4 ...    the same, with further flags for `jerboa serve`
#   scripts/run.sh path ...           runs any other subcommand
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_group solvers program
[[ -x $ROOT/build/jerboa ]] || say "Building Jerboa. The first time takes a few minutes."
configure build
build build jerboa

case ${1:---listen} in
  --help | -h | --version | [!-]*) exec "$ROOT/build/jerboa" "$@" ;;
esac

# Later flags win, so these only set the defaults.
address=127.0.0.1:50051
serve=("$ROOT/build/jerboa" serve --maps "$ROOT/demo" --listen "$address" --http 127.0.0.1:8080 "$@")
if (($# == 0)); then
  cat <<EOF
Serving the maps in $ROOT/demo. Edit one, and it is live within a second.
From another terminal, try:

  grpcurl -plaintext -d '{"map":"keep","start":{"x":3,"y":36},"goal":{"x":44,"y":9}}' \\
    $address jerboa.v1.PathService/FindPath
  build/jerboa maps list
  build/jerboa path demo/keep.map 3,36 44,9 --shape smooth --png path.png

The map viewer is at http://127.0.0.1:8080/. Ctrl-C stops the server.

EOF
fi
exec "${serve[@]}"
