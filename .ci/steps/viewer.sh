#!/usr/bin/env bash
# The map viewer: its types, its linter, and a browser against the real server.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group solvers program browser
command -v npm >/dev/null || need_packages nodejs npm
need_grpcurl
configure build
build build jerboa

tests=$ROOT/tests/service/viewer
npm ci --prefix "$tests" --no-audit --no-fund
PATH=$tests/node_modules/.bin:$PATH
for folder in service/viewer "$tests"; do
  (cd "$folder" && tsc --project . && biome ci --error-on-warnings .)
done
JERBOA=$ROOT/build/jerboa node --test --test-reporter=spec "$tests"/*.test.js
