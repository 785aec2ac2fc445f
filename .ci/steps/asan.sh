#!/usr/bin/env bash
# Every suite that does not need the whole server, under AddressSanitizer and
# UndefinedBehaviorSanitizer.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

configure_asan
build build/asan suites
UBSAN_OPTIONS=print_stacktrace=1 run_tests build/asan --label-regex 'plain|threaded'
