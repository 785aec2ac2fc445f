#!/usr/bin/env bash
# The suites that share state between threads, under ThreadSanitizer.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

configure_clang build/tsan -DJERBOA_SANITIZE=thread -DJERBOA_SERVICE=ON \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only"
build build/tsan threaded_suites
TSAN_OPTIONS="halt_on_error=1 suppressions='$ROOT/.ci/tsan.supp'" \
  run_tests build/tsan --label-regex threaded
