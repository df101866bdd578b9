#!/usr/bin/env bash
# Provides .venv/bin/kustomize for the tests of deploy/, unless one is on the PATH. Without one, those tests skip.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

command -v kustomize >/dev/null || [ -x .venv/bin/kustomize ] && exit 0
prefix=$PWD/.venv/kustomize

fetch() {
  command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" kustomize >/dev/null 2>&1
}

if fetch; then
  runner=
# Debian has no kustomize, and a mirror of conda-forge may have it for x86_64 only.
elif fetch --platform linux-64 && can_install_packages && install_packages qemu-user-static libc6-amd64-cross; then
  runner="qemu-x86_64-static -L /usr/x86_64-linux-gnu"
else
  echo "Could not install kustomize with micromamba, so the tests of the manifests will skip." >&2
  exit 0
fi
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$runner" "$prefix/bin/kustomize" >.venv/bin/kustomize
chmod +x .venv/bin/kustomize
