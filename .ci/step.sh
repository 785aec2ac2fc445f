# shellcheck shell=bash
# The start of every step.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"
cd "$ROOT"

# tracked PATTERN...: the project's files that match, whether committed yet or not.
tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

# configure_clang FOLDER [CMAKE_ARGUMENT...]
#
# Most of a compile goes to headers, so each target becomes one unit, which reads them once.
configure_clang() {
  need_group solvers program clang
  configure "$@" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold -DJERBOA_WERROR=ON \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
}

# configure_asan [CMAKE_ARGUMENT...]: one build serves both the tests and the fuzzers. It counts
# edges for the fuzzers, but traces no comparisons, which would slow the tests severalfold.
configure_asan() {
  local coverage="-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth"
  configure_clang build/asan -DJERBOA_SANITIZE=address,undefined -DJERBOA_FUZZ=ON \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS $coverage" "$@"
}

# Sets SCRATCH to a folder that goes when the step ends, along with the step's background jobs.
make_scratch() {
  SCRATCH=$(mktemp -d)
  trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$SCRATCH"' EXIT
}
