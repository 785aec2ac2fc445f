#!/usr/bin/env bash
# Installs what is missing, and builds the clients' packages in build/clients/: a wheel, a jar with
# its POM inside, and the Go module's folder as an archive.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
cd "$ROOT"

need_maven
need_python_tools pip
out=build/clients
rm -rf "$out" client/java/target
mkdir -p "$out"

pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$out" client/python
mvn --batch-mode --quiet --file client/java package
cp client/java/target/jerboa-client-*.jar "$out"
tar -czf "$out/jerboa-go.tar.gz" -C client --transform 's/^go/jerboa-go/' go
ls "$out"/*
