#!/usr/bin/env bash
# Installs Chromium and axe-core, which the web app's tests run in. Without them they skip.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

missing=
[ -n "${L10N_TEST_CHROMIUM:-}" ] || command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null ||
  missing=$(apt-cache show chromium-headless-shell >/dev/null 2>&1 && echo chromium-headless-shell || echo chromium)
command -v npm >/dev/null || missing="$missing nodejs npm"
if [ -n "$missing" ] && can_install_packages; then
  echo "Missing: $missing. Installing with apt-get."
  install_packages $missing || echo "Could not install $missing, so the browser tests will skip." >&2
fi

folder=.venv/axe-core
wanted=tests/support/axe_core/package.json
cmp -s "$wanted" "$folder/installed.json" && exit 0
mkdir -p "$folder"
cp "$wanted" "$folder"
if command -v npm >/dev/null && npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --silent; then
  cp "$wanted" "$folder/installed.json"
else
  echo "Could not install axe-core with npm, so the accessibility tests will skip." >&2
fi
