#!/usr/bin/env bash
# The tarball in a root that holds nothing else, run as the Dockerfile says. It needs no Docker.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_group solvers program package
need_packages bubblewrap jq iproute2
need_grpcurl
make_scratch
configure build
build build jerboa
mkdir -p "$SCRATCH"/root/{maps,tmp,dev,proc}
chmod 755 "$SCRATCH"
tar -xzf "$(packaging/tarball/make.sh)" -C "$SCRATCH/root"

# The arguments of one of the Dockerfile's instructions.
said() { sed -n "s/^$1 //p" packaging/docker/Dockerfile | tail -1; }
mapfile -t entry < <({ said ENTRYPOINT && said CMD; } | jq -r '.[]')
mapfile -t check < <(said HEALTHCHECK | sed 's/.*CMD //' | jq -r '.[]')
user=$(said USER)
contained=(bwrap --unshare-user --uid "${user%:*}" --gid "${user#*:}" --die-with-parent --clearenv
  --ro-bind "$SCRATCH/root" / --ro-bind "$SCRATCH/root/jerboa/demo" /maps --dev /dev)
for variable in $(said ENV); do contained+=(--setenv "${variable%%=*}" "${variable#*=}"); done

# In a network of its own, where the image's port is free and nothing else can reach it.
try() {
  ip link set lo up
  if "${contained[@]}" "${check[@]}"; then die "the health check passed with no server"; fi
  exec 3< <(exec "${contained[@]}" "${entry[@]}")
  trap 'kill $!' EXIT
  read -r -t 60 -u 3 _
  "${contained[@]}" "${check[@]}"
  grpcurl -plaintext -d '{"map":"keep","start":{"x":3,"y":36},"goal":{"x":44,"y":9}}' \
    "127.0.0.1:$1" jerboa.v1.PathService/FindPath | grep '"cost": 70.627'
}
unshare --map-root-user --net bash -euo pipefail \
  -c "$(declare -p contained entry check && declare -f say die try); try $(said EXPOSE)"

say "It runs through a link, from a folder of any name, and has its libraries' licences."
mv "$SCRATCH/root/jerboa" "$SCRATCH/my tools"
ln -s "$SCRATCH/my tools/bin/jerboa" "$SCRATCH/link"
"$SCRATCH/link" --version
grep -q 'Lesser General Public' "$SCRATCH/my tools"/licenses/libgeos-c*.txt
test -s "$SCRATCH/my tools/licenses/common-licenses/LGPL-2.1"
