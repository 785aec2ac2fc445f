#!/usr/bin/env bash
# Generates the Go and Python clients from proto/, lints them, and runs them and the C++ example
# against the real server. Also checks that docs/ shows each as it is.
#
#   client/examples/check.sh [build/jerboa]
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"
examples=$ROOT/client/examples
jerboa=$(realpath "${1:-$ROOT/build/jerboa}")
built=$(dirname "$jerboa")
[[ -x $jerboa ]] || die "there is no $jerboa; scripts/run.sh builds it"
cmake --build "$built" --parallel "$JOBS" --target example_game_loop >&2

need_packages protobuf-compiler jq
need_python_tools -r "$examples/python/requirements.txt" mypy ruff types-grpcio types-protobuf
# Debian 12's Go is too old for gRPC. From 1.21 on, Go fetches the version that go.mod names.
if ! [[ $(go env GOVERSION 2>/dev/null) =~ ^go1\.(2[1-9]|[3-9][0-9]) ]]; then
  command -v micromamba >/dev/null || die "Go 1.21 or later is needed: https://go.dev/dl/"
  [[ -d $TOOLS/go ]] || micromamba create -q -y -p "$TOOLS/go" -c conda-forge go-nocgo >&2
  PATH=$TOOLS/go/bin:$PATH
fi

work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cp -r "$examples/go" "$examples/python" "$work"
protos=("$ROOT"/proto/jerboa/v1/*.proto)

say "Python"
cd "$work/python"
python -m grpc_tools.protoc -I "$ROOT/proto" --python_out=. --grpc_python_out=. \
  --mypy_out=quiet:. --mypy_grpc_out=quiet:. "${protos[@]}"
ruff check --quiet --line-length 100 --select E,F,W,B,UP,ANN find_path.py
ruff format --quiet --line-length 100 --diff find_path.py
mypy --strict --follow-imports=silent find_path.py >&2

say "Go"
cd "$work/go"
GOBIN=$work/bin go install tool
PATH=$work/bin:$PATH protoc -I "$ROOT/proto" --go_out=. --go-grpc_out=. "${protos[@]}"
[[ -z $(gofmt -l main.go) ]] || die "main.go is not as gofmt would have it"
go vet .
go build -o find_path .

say "Against the server"
mkdir "$work/maps"
cp "$ROOT"/demo/keep.* "$work/maps"
mkfifo "$work/output"
"$jerboa" serve --maps "$work/maps" --listen 127.0.0.1:0 --index off >"$work/output" &
exec 3<"$work/output"
while read -r -t 60 -u 3 what _ address && [[ $what != listening ]]; do :; done
[[ $what == listening ]] || die "the server did not start"

# The solvers, with no server between, say what the outcomes and costs must be.
solve() {
  "$jerboa" path "$work/maps/keep.map" 36,37 36,27 --json "$@" |
    jq -r '"\(.outcome) \(.cost)"' | LC_ALL=C xargs printf '%s %.3f\n'
}
expected=$(solve && solve --patches '[{"id":"gate","min":{"x":35,"y":31},"max":{"x":37,"y":31}}]')
from_python=$(python "$work/python/find_path.py" "$address")
from_go=$("$work/go/find_path" -server "$address")
say "$from_python"
[[ $(cut -d ' ' -f 1,2 <<<"$from_python") == "$expected" ]] || die "expected: $expected"
[[ $from_go == "$from_python" ]] || die "Go printed: $from_go"
[[ $("$built/example_game_loop" "$address") == arrived ]] || die "the C++ guard did not arrive"

for example in go/main.go python/find_path.py game_loop.cc; do
  [[ $(cat "$ROOT"/docs/*.md) == *"$(<"$examples/$example")"* ]] ||
    die "docs/ does not show $example as it now is"
done
say "All three clients work."
