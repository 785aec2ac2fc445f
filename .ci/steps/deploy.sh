#!/usr/bin/env bash
# Offline checks of the Kubernetes manifests, the Dockerfile and the systemd unit.
# shellcheck source=.ci/step.sh
source "$(dirname "${BASH_SOURCE[0]}")/../step.sh"

need_packages systemd
need_python_tools kubernetes-validate==1.37.0
command -v npx >/dev/null || need_packages npm
make_scratch

kubernetes-validate --strict packaging/kubernetes/*.yaml
npx --yes dockerfile-utils@0.16.3 lint packaging/docker/Dockerfile

# It insists that the program exists, and some of its complaints do not change its exit code.
sed 's|^ExecStart=jerboa|ExecStart=/bin/true|' packaging/systemd/jerboa.service >"$SCRATCH/jerboa.service"
complaints=$(systemd-analyze verify "$SCRATCH/jerboa.service" 2>&1) || die "$complaints"
if grep jerboa <<<"$complaints"; then die "systemd finds fault with the unit"; fi
