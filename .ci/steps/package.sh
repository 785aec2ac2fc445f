#!/usr/bin/env bash
# The Debian package, and both ways to embed the solvers, used from outside the checkout.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_packages git
need_grpcurl
make_scratch
rm -f build/jerboa_*.deb
scripts/package.sh
cp build/jerboa_*.deb "$SCRATCH/jerboa.deb"
cp -r packaging/embed "$SCRATCH"
cd "$SCRATCH"

say "The package's dependencies can be met, and its program serves its demo by its protos."
apt-get install --simulate --no-install-recommends ./jerboa.deb >/dev/null
dpkg-deb --extract jerboa.deb .
exec 3< <(exec usr/bin/jerboa serve --maps usr/share/jerboa/demo --listen 127.0.0.1:0)
server=$!
trap 'kill "$server" 2>/dev/null; rm -rf "$SCRATCH"' EXIT
read -r -t 60 -u 3 _ _ address
grpcurl -plaintext -import-path usr/share/jerboa/proto -proto jerboa/v1/path_service.proto \
  -d '{"map":"keep","start":{"x":3,"y":36},"goal":{"x":44,"y":9}}' \
  "$address" jerboa.v1.PathService/FindPath | grep '"cost": 70.627'
grpcurl -plaintext "$address" grpc.health.v1.Health/Check | grep '"SERVING"'

say "The installed headers need no others, and the client links."
mkdir client
find usr/include/jerboa -name '*.h' -printf '#include "%P"\n' >client/main.cc
echo 'int main() { return jerboa::Client::Connect({}).ok(); }' >>client/main.cc
cat >client/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.25)
project(game CXX)
find_package(jerboa REQUIRED COMPONENTS client)
add_executable(game main.cc)
target_link_libraries(game PRIVATE jerboa::client jerboa::solvers)
EOF

# build_outside SOURCE FOLDER [CMAKE_ARGUMENT...]
build_outside() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:3}"
  CCACHE_BASEDIR=$SCRATCH cmake --build "$2" --parallel "$JOBS" >"$2.log" || { cat "$2.log" && false; }
}
build_outside client client-build -DCMAKE_PREFIX_PATH="$SCRATCH/usr"

say "find_package works on what cmake --install gives."
cmake --install "$ROOT/build" --prefix "$SCRATCH/prefix" >/dev/null
build_outside embed found -DCMAKE_PREFIX_PATH="$SCRATCH/prefix"
diff <(found/embed) <(printf 'cost 4\ncost 8\n')

for expected in "$ROOT"/tests/release/*/output.txt; do
  release=$(dirname "$expected")
  say "Programs written against release ${release##*/} build, and print what they did."
  "$ROOT/tests/release/run_program.sh" "$release" prefix | diff "$expected" -
done

say "FetchContent works on the last commit, and never looks for gRPC."
build_outside embed fetched -DCMAKE_UNITY_BUILD=ON -DJERBOA_GIT_URL="file://$ROOT" \
  -DJERBOA_GIT_TAG="$(git -C "$ROOT" rev-parse HEAD)"
diff <(fetched/embed) <(printf 'cost 4\ncost 8\n')
if grep -iE 'grpc|protobuf' fetched/CMakeCache.txt; then die "the embedded build looked for gRPC"; fi

say "A program that embeds grids alone neither looks for nor links GEOS, Recast or libzip."
build_outside embed found-grids -DCMAKE_PREFIX_PATH="$SCRATCH/prefix" -DJERBOA_GRIDS_ONLY=ON
build_outside embed fetched-grids -DCMAKE_UNITY_BUILD=ON -DJERBOA_GRIDS_ONLY=ON \
  -DFETCHCONTENT_SOURCE_DIR_JERBOA="$SCRATCH/fetched/_deps/jerboa-src" -DJERBOA_GIT_URL="file://$ROOT"
for folder in found-grids fetched-grids; do
  diff <("$folder/embed") <(printf 'cost 4\ncost 8\n')
  if grep -iE 'geos|recast|detour|libzip' "$folder/build.ninja" ||
    grep -E '^(geos|RECAST|DETOUR|libzip)_' "$folder/CMakeCache.txt"; then
    die "$folder needs the libraries of other kinds of map"
  fi
done
