#!/usr/bin/env bash
# Builds the server, starts it on loopback and loads it with ghz. See --help.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=scripts/lib.sh
source "$here/../../scripts/lib.sh"

need_group solvers program
need_packages python3 python3-grpcio
need_go_tool ghz github.com/bojand/ghz/cmd/ghz@v0.121.0
configure build
build build jerboa
exec /usr/bin/python3 -B "$here/load.py" --jerboa "$ROOT/build/jerboa" "$@"
