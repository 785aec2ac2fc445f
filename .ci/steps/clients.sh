#!/usr/bin/env bash
# The example clients in other languages: their linters, and a run against the real server.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group solvers program
configure build
build build jerboa
client/examples/check.sh build/jerboa
