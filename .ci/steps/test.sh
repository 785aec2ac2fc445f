#!/usr/bin/env bash
# The release build, with warnings as errors, and every test.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group solvers program
configure build -DJERBOA_WERROR=ON
scripts/test.sh
