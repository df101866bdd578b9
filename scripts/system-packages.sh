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

# Installs what the package.json $1 names into the folder $2, unless that was done already.
install_npm_packages() {
  cmp -s "$1" "$2/installed.json" && return 0
  command -v npm >/dev/null && mkdir -p "$2" && cp "$1" "$2" &&
    npm install --prefix "$2" --ignore-scripts --no-audit --no-fund --silent && cp "$1" "$2/installed.json"
}
