# shellcheck shell=bash
# The start of every step.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"
cd "$ROOT"

# tracked PATTERN...: the project's files that match, whether committed yet or not.
tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

# Sets SCRATCH to a folder that goes when the step ends.
make_scratch() {
  SCRATCH=$(mktemp -d)
  trap 'rm -rf "$SCRATCH"' EXIT
}
