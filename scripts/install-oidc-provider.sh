#!/usr/bin/env bash
# Installs the OpenID Connect provider that the sign-in tests run against. Without it they skip.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

if ! command -v npm >/dev/null && can_install_packages; then
  echo "Missing: nodejs npm. Installing with apt-get."
  install_packages nodejs npm
fi
install_npm_packages tests/support/oidc_provider/package.json .venv/oidc-provider ||
  echo "Could not install oidc-provider with npm, so the OpenID Connect tests will skip." >&2
