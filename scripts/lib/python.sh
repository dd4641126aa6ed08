# shellcheck shell=bash

# python_environment NAME REQUIREMENTS... prints a virtual environment with those packages, making it on first use.
# The cache is that of scripts/tools.
python_environment() {
  local name=$1 cache=${STATUS_GUARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/status-guard/tools} environment
  shift
  environment=$cache/$name-$(cat "$@" | cksum | cut -d' ' -f1)
  if [[ ! -e $environment/installed ]]; then
    echo "Installing $name into $environment" >&2
    python3 -m venv --clear "$environment" >&2 || return
    "$environment/bin/pip" install --quiet --disable-pip-version-check "${@/#/--requirement=}" >&2 || return
    touch "$environment/installed"
  fi
  echo "$environment"
}
