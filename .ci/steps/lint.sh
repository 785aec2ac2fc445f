#!/usr/bin/env bash
# The linters of the API, of the shell scripts and of the Python.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group lint
need_buf
(cd proto && buf lint)
for released in tests/release/*/proto; do
  buf breaking proto --against "$released"
done
tracked '*.sh' .ci/run | xargs shellcheck --external-sources

need_python_tools ruff mypy types-grpcio types-protobuf
ruff check --no-cache --line-length 100 --select E,F,W,B,UP,ANN --per-file-ignores '*_test.py:ANN' \
  loadtest tests/release
ruff format --no-cache --line-length 100 --diff loadtest tests/release
mypy --strict --cache-dir build/mypy loadtest/ghz
mypy --strict --cache-dir build/mypy --exclude '_test\.py$' tests/release
