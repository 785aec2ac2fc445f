#!/usr/bin/env bash
# Records what a release promises in tests/release/COMMIT/, which the checks then hold every later
# commit to. It builds the commit, unless it is given a folder in which that has been done.
#
#   scripts/pin_release.sh COMMIT [BUILD_FOLDER]
#
# The protos, demo maps, headers and answers are the commit's. What is asked comes from this
# checkout: tests/release/questions.py and tests/release/inputs/.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

(($# == 1 || $# == 2)) || die "usage: scripts/pin_release.sh COMMIT [BUILD_FOLDER]"
commit=$(git -C "$ROOT" rev-parse --short=7 --verify "$1^{commit}")
tests=$ROOT/tests/release
[[ ! -e $tests/$commit ]] || die "$commit is pinned already; to record it anew, remove $tests/$commit"
need_group solvers program tests
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if (($# == 2)); then
  built=$2
  source_folder=$(sed -n 's/^jerboa_SOURCE_DIR:STATIC=//p' "$built/CMakeCache.txt")
  git -C "$source_folder" diff --quiet "$commit" || die "$built is not a build of $commit"
else
  mkdir "$scratch/source"
  git -C "$ROOT" archive "$commit" | tar -x -C "$scratch/source"
  built=$scratch/source/build
  (cd "$scratch/source" &&
    bash -ec 'source scripts/lib.sh; need_group solvers program; configure build; build build installed')
fi
prefix=$scratch/prefix
cmake --install "$built" --prefix "$prefix" >/dev/null

release=$scratch/$commit
cp -r "$tests/inputs" "$release"
cp -r "$prefix/share/jerboa/proto" "$release"
cp -r "$prefix/share/jerboa/demo/." "$release/files/maps"
echo '[]' >"$release/corrections.json"
find "$prefix/include/jerboa" -name '*.h' -printf '#include "%P"\n' | LC_ALL=C sort \
  >"$release/program/headers.inc"
/usr/bin/python3 -B "$tests/record.py" "$prefix/bin/jerboa" "$release"
"$tests/run_program.sh" "$release" "$prefix" >"$release/output.txt"

# An answer that differs from run to run must not be pinned.
for session in "$release"/*.jsonl; do
  /usr/bin/python3 -B "$tests/check.py" "$prefix/bin/jerboa" "$session"
done
mv "$release" "$tests"
say "Pinned $commit in tests/release/$commit"
