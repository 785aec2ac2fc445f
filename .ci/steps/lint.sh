#!/usr/bin/env bash
# The linters of the API and of the shell scripts.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group lint
need_buf
(cd proto && buf lint)
tracked '*.sh' .ci/run | xargs shellcheck --external-sources
