#!/usr/bin/env bash
# Installs what is missing, and builds in build/ the Debian package and the tarball.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_group solvers program package
configure build
build build installed
(cd "$ROOT/build" && cpack)
"$ROOT/packaging/tarball/make.sh"
