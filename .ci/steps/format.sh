#!/usr/bin/env bash
# clang-format on all C++.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group lint
tracked '*.cc' '*.h' 'packaging/*.c' | xargs clang-format-19 --dry-run --Werror
