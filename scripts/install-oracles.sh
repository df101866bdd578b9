#!/usr/bin/env bash
# Installs the runtimes and compilers that the format tests read exported files with. Without one, its tests skip.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

missing=()
command -v ruby >/dev/null && ruby -e 'require "i18n"' 2>/dev/null || missing+=(ruby ruby-i18n)
command -v javac >/dev/null || missing+=(default-jdk-headless)
command -v aapt2 >/dev/null || missing+=(aapt)
command -v msgfmt >/dev/null || missing+=(gettext)
command -v npm >/dev/null || missing+=(nodejs npm)
if [ ${#missing[@]} -gt 0 ]; then
  echo "Missing: ${missing[*]}. Installing with apt-get, if that is allowed."
  can_install_packages && install_packages "${missing[@]}" || echo "Not installed, so some format tests will skip." >&2
fi

install_npm_packages tests/support/oracles/package.json .venv/oracles ||
  echo "Could not install i18next and intl-messageformat with npm, so their tests will skip." >&2
