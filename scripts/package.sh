#!/usr/bin/env bash
# Installs what is missing, and builds build/jerboa_VERSION_ARCHITECTURE.deb.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_group solvers program package
configure build
build build installed
cd "$ROOT/build"
cpack
