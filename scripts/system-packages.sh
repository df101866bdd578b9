# Sourced by the set-up scripts: installs Debian packages as root, or through sudo.

can_install_packages() {
  command -v apt-get >/dev/null || return 1
  [ "$(id -u)" = 0 ] && return 0
  command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }
}

install_packages() {
  local elevate=
  [ "$(id -u)" = 0 ] || elevate=sudo
  $elevate apt-get update -qq
  $elevate env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}
