#!/usr/bin/env bash
# Installs what is missing, builds everything in build/, and runs the tests. Arguments go to ctest:
#
#   scripts/test.sh -R Catalog
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

need_group solvers program tests
need_promtool
configure build
build build all
run_tests build "$@"
