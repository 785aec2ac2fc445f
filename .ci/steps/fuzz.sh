#!/usr/bin/env bash
# A short run of each fuzzer, from its seeds and with a fixed seed for its choices.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

scripts/fuzz.sh --seconds 5
