#!/usr/bin/env bash
# Makes build/jerboa-VERSION-linux-MACHINE.tar.gz from build/. scripts/package.sh calls it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
top=$stage/jerboa
mkdir -p "$top"/{bin,lib,libexec,licenses,proto}

cc -Os -s -static -Wall -Wextra -Werror packaging/tarball/launcher.c -o "$top/bin/jerboa"
strip build/jerboa -o "$top/libexec/jerboa"
cp -r LICENSE README.md demo docs "$top"
cp -r proto/jerboa "$top/proto"

mapfile -t libraries < <(ldd build/jerboa | awk '$2 == "=>" { print $3 }')
cp "${libraries[@]}" "$top/lib"
cp "$(ldd build/jerboa | awk '$1 ~ /^\// { print $1 }')" "$top/lib/jerboa"

# The packages of those libraries, and of the headers that are compiled in.
{
  realpath "${libraries[@]}" | sed 's|^/usr|*|' | xargs dpkg-query --search | cut -d: -f1
  printf '%s\n' nlohmann-json3-dev libcli11-dev libstb-dev libxxhash-dev grpc-proto
} | sort -u >"$stage/packages"
while read -r package; do
  cp "/usr/share/doc/$package/copyright" "$top/licenses/$package.txt"
done <"$stage/packages"
cp -rL /usr/share/common-licenses "$top/licenses"
{
  echo "The libraries are Debian's builds, unchanged. Each package's terms are in its file here, and"
  echo "the texts that those point to in common-licenses/. Any file of lib/ may be replaced. The source"
  echo "of each is at https://snapshot.debian.org/package/SOURCE/VERSION/"
  echo
  # shellcheck disable=SC2016
  xargs dpkg-query --show --showformat '${Package;-28} ${source:Package;-20} ${source:Version}\n' \
    <"$stage/packages"
} >"$top/licenses/SOURCES.txt"

tarball=build/jerboa-$version-linux-$(uname -m).tar.gz
chmod -R u=rwX,go=rX "$top"
tar -czf "$tarball" --owner=0 --group=0 --sort=name -C "$stage" jerboa
echo "$tarball"
