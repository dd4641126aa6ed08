# shellcheck shell=bash

# quick_go FOLDER COMMAND [ARGUMENT...] runs a go command without optimization, which the test controllers do not need.
# Building and vetting with the same flags compiles each library once.
quick_go() {
  CGO_ENABLED=0 go -C "$1" "$2" -trimpath -gcflags=all='-N -l -dwarf=false' -ldflags='-s -w' "${@:3}"
}
