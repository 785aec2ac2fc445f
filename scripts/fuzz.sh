#!/usr/bin/env bash
# Builds the fuzzers, and runs each that is named, or all of them, for a while.
#
#   scripts/fuzz.sh [--seconds N] [TARGET...]
#
# What a run learns, and any input that fails, is kept below build/fuzz/TARGET/.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
cd "$ROOT"

seconds=60
if [[ ${1:-} == --seconds ]]; then
  seconds=$2
  shift 2
fi
targets=("$@")
(($# > 0)) || targets=(map scen tmx tmj obj navmesh graph.json geojson imdf mvf zip request
  put journal config jgrid ragnarok runescape tibia trinity landsandboat)

# with_settings MAP: a demo map in the form that map_fuzz takes.
with_settings() {
  cat "$1"
  printf '\n%%%% a.settings.json\n'
  cat "${1%.*}.settings.json"
}

# make_seeds TARGET FOLDER: the seeds in tests/fuzz/seeds/, and those that are made from other files.
make_seeds() {
  local seeds=$2 method request count=0
  case $1 in
    map)
      with_settings demo/vale.map >"$seeds/vale"
      with_settings demo/world/tower.map >"$seeds/tower"
      ;;
    jgrid | ragnarok | runescape | tibia | trinity | landsandboat)
      build/asan/tests/game_seeds "$1" "$seeds"
      ;;
    geojson) cp demo/guildhall.geojson "$seeds" ;;
    navmesh) build/asan/tests/mesh_seeds "$seeds" ;;
    zip)
      mkdir -p "$seeds/../venue"
      awk -v to="$seeds/.." '/^%% / { file = to "/" $2; next } file { print > file }' \
        tests/fuzz/seeds/imdf/two-levels
      (cd "$seeds/../venue" && cmake -E tar cf "$seeds/imdf" --format=zip ./*)
      ;;
    request)
      while read -r method request; do
        count=$((count + 1))
        echo "$method" >"$seeds/$count"
        protoc -I proto --encode="jerboa.v1.${method}Request" proto/jerboa/v1/*_service.proto \
          <<<"$request" >>"$seeds/$count"
      done <tests/fuzz/requests.txt
      ;;
    put)
      while read -r request; do
        count=$((count + 1))
        protoc -I proto --encode=jerboa.v1.PutMapRequest proto/jerboa/v1/admin_service.proto \
          <<<"$request" >"$seeds/$count"
      done <tests/fuzz/puts.txt
      ;;
  esac
  [[ ! -d tests/fuzz/seeds/$1 ]] || cp "tests/fuzz/seeds/$1"/* "$seeds"
}

fuzz() {
  local target=$1 work=$ROOT/build/fuzz/$1 fuzzer
  case $target in
    request | put | journal | config) fuzzer=("build/asan/tests/${target}_fuzz") ;;
    ragnarok | runescape | tibia | trinity | landsandboat)
      fuzzer=(build/asan/tests/map_fuzz "--file=$target")
      ;;
    imdf | mvf) fuzzer=(build/asan/tests/map_fuzz --file=venue) ;;
    *) fuzzer=(build/asan/tests/map_fuzz "--file=a.$target") ;;
  esac
  rm -rf "$work/seeds"
  mkdir -p "$work/seeds" "$work/corpus"
  make_seeds "$target" "$work/seeds"
  # A seed that is refused would leave all that lies past the first check untried.
  if JERBOA_FUZZ_MUST_PASS=1 "${fuzzer[@]}" "$work/seeds"/* >"$work/log" 2>&1 &&
    "${fuzzer[@]}" -seed=1 -max_total_time="$seconds" -timeout=30 -max_len=16384 \
      -dict=tests/fuzz/words.dict -artifact_prefix="$work/" "$work/corpus" "$work/seeds" \
      >"$work/log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/log")"
  else
    tail -n 60 "$work/log"
    die "$target failed; see $work/log"
  fi
}

configure_asan
build build/asan fuzzers

export UBSAN_OPTIONS=print_stacktrace=1
failed=0
running=0
for target in "${targets[@]}"; do
  if ((running++ >= JOBS)); then wait -n || failed=1; fi
  fuzz "$target" &
done
for ((running = running < JOBS ? running : JOBS; running > 0; --running)); do wait -n || failed=1; done
exit "$failed"
