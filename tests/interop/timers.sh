#!/usr/bin/env bash
# Tries the virtual clock with Go: the runtime's timers, then the widget driver's long waits. Needs go, helm and bubblewrap.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: timers.sh FAUXLET}")
cd "$(dirname "$0")"
built=$(realpath -m "${INTEROP_BIN:-../../build/interop}")
mkdir -p "$built/timers"
go build -o "$built/timers/" ./timers ./driver
"$fauxlet" serve --clock virtual -- "$built/timers/timers"
# On the wall clock the shortest of them takes a minute.
"$fauxlet" run timers --strict --timeout 50s -j 1 --program "example.com/widget-driver:*=$built/timers/driver"
