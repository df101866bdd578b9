#!/usr/bin/env bash
# Creates .venv with uv in it. PYTHON chooses the interpreter.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"
python=${PYTHON:-python3}

"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
  echo "L10n needs Python 3.11 or newer. Name one with: make run PYTHON=python3.12" >&2
  exit 1
}
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
  echo "This Python cannot create virtual environments. Installing python3-venv with apt-get."
  can_install_packages || { echo "Ask an administrator to install python3-venv." >&2; exit 1; }
  install_packages python3-venv
fi
echo "Creating .venv"
"$python" -m venv .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check uv
