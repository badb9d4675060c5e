#!/usr/bin/env bash
# Measures the virtual clock against the wall clock, with the widget driver. Needs go and helm, and eight minutes.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: clock.sh FAUXLET}")
cd "$(dirname "$0")/../interop"
scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT
go build -o "$scratch/" ./driver
program=(--program "example.com/widget-driver:*=$scratch/driver")

seconds_of() { # ARGUMENT...
  local began=${EPOCHREALTIME/[.,]/} output
  output=$("$fauxlet" "$@" "${program[@]}" 2>&1) || { echo "$output" >&2; return 1; }
  echo "$((${EPOCHREALTIME/[.,]/} - began))e-6"
}

row() { # LABEL WALL VIRTUAL
  LC_ALL=C awk "BEGIN { printf \"%-40s %7.1f s on the wall clock, %5.2f s: %5.0f times as fast\n\", \"$1\", $2, $3, $2 / $3 }"
}

# These two only wait, so they can do it side by side.
for name in retry toleration; do seconds_of run "timers/$name.yaml" --clock wall >"$scratch/$name" & done
wait
for name in retry toleration; do
  virtual=$(seconds_of run "timers/$name.yaml")
  row "$name" "$(<"$scratch/$name")" "$virtual"
done

checks=(check-driver driver/scenarios/install.yaml --driver widget.example.com)
wall=$(seconds_of "${checks[@]}" --clock wall)
virtual=$(seconds_of "${checks[@]}")
row "check-driver" "$wall" "$virtual"

virtual=$(seconds_of run timers/idle.yaml)
row "a run with an idle hour" 3600 "$virtual"
