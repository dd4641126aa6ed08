# shellcheck shell=bash

# Runs a command under a heading, and says how long it took.
step() {
  local TIMEFORMAT="-- %0R s, with %0U + %0S s of CPU"
  printf '\n== %s\n' "$*"
  time "$@"
}
