#!/usr/bin/env bash
# Installs PostgreSQL and nats-server from the system's package manager, unless they are there already.
set -euo pipefail
source "$(dirname "$0")/system-packages.sh"

missing=$(.venv/bin/python -m l10n_admin.stack.programs)
[ -n "$missing" ] || exit 0

# apt can fetch packages for any user, given folders of its own; the servers run from wherever they are unpacked.
unpack_packages() {
  local state
  state=$(mktemp -d)
  mkdir -p "$state/lists/partial" "$state/archives/partial" "$L10N_SERVERS_ROOT"
  local apt=(apt-get -qq -o Debug::NoLocking=1 -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state"
    -o "Dir::Cache::Archives=$state/archives")
  "${apt[@]}" update 2>/dev/null
  "${apt[@]}" install --download-only --reinstall --no-install-recommends "$@" >/dev/null
  for package in "$state"/archives/*.deb; do dpkg --extract "$package" "$L10N_SERVERS_ROOT"; done
  rm -r "$state"
}

if command -v apt-get >/dev/null; then
  echo "Missing: $missing. Installing with apt-get."
  if can_install_packages; then
    install_packages $missing
  else
    echo "You may not install packages here, so they are unpacked into $L10N_SERVERS_ROOT."
    unpack_packages $missing
  fi
elif command -v brew >/dev/null; then
  echo "Missing: $missing. Installing with Homebrew."
  brew install ${missing/postgresql/postgresql@17}
else
  echo "Install $missing with your package manager, or set L10N_POSTGRES_URL and L10N_NATS_URL." >&2
  exit 1
fi
