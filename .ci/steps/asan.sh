#!/usr/bin/env bash
# The suites that link no gRPC, under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

configure_asan -DJERBOA_SERVICE=OFF
build build/asan suites
UBSAN_OPTIONS=print_stacktrace=1 run_tests build/asan
