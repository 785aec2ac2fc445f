#!/usr/bin/env bash
# A short run of the load test, which fails on any status but OK.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

loadtest/ghz/run.sh --seconds 1.5
