#!/usr/bin/env bash
# Tries a CSI driver that is written on the specification's own Go package, and that really mounts. Needs go and
# bubblewrap. As root, it runs fauxlet as nobody.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: csi.sh FAUXLET}")
cd "$(dirname "$0")"
built=$(realpath -m "${INTEROP_BIN:-../../build/interop}")
go build -o "$built/" ./csi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$built/csi" csi/*.yaml "$scratch"
cp "$fauxlet" "$scratch/fauxlet"
drop=()
if ((EUID == 0)); then
  chown -R 65534:65534 "$scratch"
  drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
fi
cd "$scratch"
"${drop[@]}" env HOME="$scratch" TMPDIR="$scratch" ./fauxlet run . --program "example.com/dirs:*=$scratch/csi"
