#!/usr/bin/env bash
# The linters of the API, of the shell scripts and of the load test.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group lint
need_buf
(cd proto && buf lint)
tracked '*.sh' .ci/run | xargs shellcheck --external-sources

need_python_tools ruff mypy types-grpcio types-protobuf
ruff check --no-cache --line-length 100 --select E,F,W,B,UP,ANN loadtest
ruff format --no-cache --line-length 100 --diff loadtest
mypy --strict --cache-dir build/mypy loadtest/ghz
