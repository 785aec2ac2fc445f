#!/usr/bin/env bash
# Writes the Go and Python clients' stubs from proto/. Run it after a change there. They are
# committed, since both languages install straight from a repository. An argument is a folder to
# write in, in place of client/.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
cd "$ROOT"

need_packages protobuf-compiler protobuf-compiler-grpc
need_go
need_go_tool protoc-gen-go google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
need_go_tool protoc-gen-go-grpc google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
need_python_tools mypy-protobuf==3.6.0

out=${1:-client}
rm -rf "$out/go/v1" "$out/python/jerboa/v1"
mkdir -p "$out/go" "$out/python"
messages=(proto/jerboa/v1/*.proto)
services=(proto/jerboa/v1/*_service.proto)
protoc -I proto --go_out="module=jerboa:$out/go" --python_out="$out/python" \
  --mypy_out="quiet:$out/python" "${messages[@]}"
protoc -I proto --go-grpc_out="module=jerboa:$out/go" \
  --plugin=protoc-gen-grpc="$(command -v grpc_python_plugin)" --grpc_out="$out/python" \
  --mypy_grpc_out="quiet:$out/python" "${services[@]}"
touch "$out/python/jerboa/v1/__init__.py"
