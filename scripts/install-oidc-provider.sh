#!/usr/bin/env bash
# Installs the OpenID Connect provider that the sign-in tests run against. Without it they skip.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

folder=.venv/oidc-provider
wanted=tests/support/oidc_provider/package.json
cmp -s "$wanted" "$folder/installed.json" && exit 0

if ! command -v npm >/dev/null && can_install_packages; then
  echo "Missing: nodejs npm. Installing with apt-get."
  install_packages nodejs npm
fi
mkdir -p "$folder"
cp "$wanted" "$folder"
if command -v npm >/dev/null && npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --silent; then
  cp "$wanted" "$folder/installed.json"
else
  echo "Could not install oidc-provider with npm, so the OpenID Connect tests will skip." >&2
fi
