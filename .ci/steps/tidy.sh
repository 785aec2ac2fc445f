#!/usr/bin/env bash
# clang-tidy on all C++ but what is generated, tests included. Arguments narrow it to some targets.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group lint
configure_clang build/tidy -DJERBOA_FUZZ=ON
# The generated sources and headers must exist. Building them as targets would compile libraries.
mapfile -t generated < <(ninja -C build/tidy -t targets rule CUSTOM_COMMAND | grep -E '^[^/].*\.(h|cc|inc)$')
ninja -C build/tidy -t commands -s "${generated[@]}" | sort -u | bash -e
jq -r '.[].file' build/tidy/compile_commands.json | grep -v '/build/tidy/proto/' |
  grep -E "$(IFS='|' && echo "${*:-.}")" | sort -u |
  GLIBC_TUNABLES=$FAST_MALLOC xargs -d '\n' -n 1 -P "$JOBS" clang-tidy-19 -p build/tidy --quiet --config-file=.clang-tidy
