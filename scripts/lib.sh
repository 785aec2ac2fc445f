# shellcheck shell=bash
# What the scripts share. Source it; all that it prints goes to standard error.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
JOBS=${JERBOA_JOBS:-$(nproc)}
# Programs that Debian lacks are kept here.
TOOLS=${JERBOA_TOOLS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/jerboa}
PATH=$PATH:$TOOLS/bin

# Huge pages spare the compilers and the linter most of their page faults.
FAST_MALLOC=glibc.malloc.hugetlb=1

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "there is no sudo; run this as root, and then try again: $*"
  fi
}

# need_packages PACKAGE...: installs those of these Debian packages that are missing.
need_packages() {
  local package missing=()
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian. Going on as if these were installed: $*"
    return
  fi
  local installed
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  as_root apt-get update -qq >&2 || say "Could not update the package lists; trying those at hand."
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# need_group GROUP...: installs the packages of these groups in scripts/packages.txt.
need_group() {
  local group packages=()
  for group in "$@"; do
    mapfile -t -O "${#packages[@]}" packages < <(
      awk -v group="$group" '$1 == group { for (i = 2; i <= NF; ++i) print $i }' \
        "$ROOT/scripts/packages.txt")
  done
  need_packages "${packages[@]}"
}

# Debian 12's Go is too old for gRPC. From 1.21 on, Go fetches the version that go.mod names.
need_go() {
  [[ $(go env GOVERSION 2>/dev/null) =~ ^go1\.(2[1-9]|[3-9][0-9]) ]] && return
  command -v micromamba >/dev/null || die "Go 1.21 or later is needed: https://go.dev/dl/"
  [[ -d $TOOLS/go ]] || micromamba create -q -y -p "$TOOLS/go" -c conda-forge go-nocgo >&2
  PATH=$TOOLS/go/bin:$PATH
}

need_maven() {
  { command -v mvn && command -v javac; } >/dev/null || need_packages maven default-jdk-headless
}

# need_go_tool NAME MODULE@VERSION: puts a program that Debian 12 lacks on the PATH.
need_go_tool() {
  local name=$1 module=$2
  command -v "$name" >/dev/null && return
  mkdir -p "$TOOLS/bin"
  # conda-forge's builds of these save minutes of compiling.
  if [[ $name == buf || $name == grpcurl ]] && command -v micromamba >/dev/null &&
    micromamba create -q -y -p "$TOOLS/$name" -c conda-forge "$name" >&2; then
    ln -sf "$TOOLS/$name/bin/$name" "$TOOLS/bin/$name"
  elif ! GOBIN=$TOOLS/bin go install "$module" >&2; then
    die "$name is needed. With Go 1.23 or later, run: go install $module"
  fi
}

# Only unpacked, as installing its package would also start a Prometheus server.
need_promtool() {
  command -v promtool >/dev/null && return
  command -v apt-get >/dev/null || die "promtool is needed; it comes with Prometheus"
  say "Unpacking promtool into $TOOLS"
  mkdir -p "$TOOLS/bin"
  (
    cd "$TOOLS" || exit
    apt-get download -qq prometheus || { as_root apt-get update -qq && apt-get download -qq prometheus; }
    dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x --strip-components=2 ./usr/bin/promtool
    rm prometheus_*.deb
  ) >&2
}

need_buf() { need_go_tool buf github.com/bufbuild/buf/cmd/buf@v1.50.0; }
need_grpcurl() { need_go_tool grpcurl github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3; }

# need_python_tools REQUIREMENT...: installs these from PyPI, apart from the system's, on the PATH.
need_python_tools() {
  need_packages python3-venv
  [[ -x $TOOLS/python/bin/pip ]] || /usr/bin/python3 -m venv "$TOOLS/python"
  "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
  PATH=$TOOLS/python/bin:$PATH
}

# configure FOLDER [CMAKE_ARGUMENT...]: makes or updates a build folder below the checkout.
#
# Most of a compile goes to headers, so each target becomes one unit, which reads them once.
configure() {
  local folder=$ROOT/$1 first=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    first+=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
    command -v ninja >/dev/null && first+=(-G Ninja)
    command -v ccache >/dev/null && first+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  elif (($# == 0)) && [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
    return
  fi
  # Unbounded, pkgconf walks Abseil's graph for 13 s. Every library of gRPC's is within this depth.
  PKG_CONFIG_MAXIMUM_TRAVERSE_DEPTH=7 cmake -S "$ROOT" -B "$folder" --log-level=WARNING "${first[@]}" "$@" >&2
}

# configure_clang FOLDER [CMAKE_ARGUMENT...]
configure_clang() {
  need_group solvers program clang
  configure "$@" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold -DJERBOA_WERROR=ON
}

# configure_asan: one build serves both the tests and the fuzzers. It counts
# edges for the fuzzers, but traces no comparisons, which would slow the tests severalfold.
configure_asan() {
  local coverage="-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth"
  configure_clang build/asan -DJERBOA_SANITIZE=address,undefined -DJERBOA_FUZZ=ON -DJERBOA_SERVICE=ON \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS $coverage"
}

# build FOLDER TARGET...
build() {
  local folder=$ROOT/$1
  shift
  # With paths relative to the checkout, one cache serves every clone.
  CCACHE_BASEDIR=$ROOT CCACHE_SLOPPINESS=pch_defines,time_macros GLIBC_TUNABLES=$FAST_MALLOC \
    cmake --build "$folder" --parallel "$JOBS" --target "$@" >&2
}

# run_tests FOLDER [CTEST_ARGUMENT...]
run_tests() {
  local folder=$ROOT/$1
  shift
  ctest --test-dir "$folder" --parallel "$JOBS" --output-on-failure --no-tests=error "$@"
}
