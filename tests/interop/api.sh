#!/usr/bin/env bash
# Replays the cases that were recorded from a real API server against `fauxlet serve`: api.sh FAUXLET
set -euo pipefail

fauxlet=${1:?usage: api.sh FAUXLET}
root=$(realpath "$(dirname "$0")/../..")
shared=$root/../shared

if [[ ! -x $shared/tools/api-check ]]; then
  echo "api: skipped, since there is no ../shared/tools/api-check"
  exit
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

code=0
# shellcheck disable=SC2016 # the inner shell expands these
KUBECTL=$(command -v kubectl) timeout 600 "$fauxlet" serve -- sh -c '"$0" "$KUBECONFIG" "$@" 2>&1 && echo "api: passed"' \
  "$shared/tools/api-check" "$shared"/reference/api/*.yaml >"$scratch/out" 2>"$scratch/errors" || code=$?
cat "$scratch/errors" "$scratch/out"
grep -qx 'api: passed' "$scratch/out"

# Several cases write one device into a claim's status by hand. When they overlap, fauxlet is right to say so.
overlap='exclusive-devices is broken: device accel.example.com/p/d0 is allocated to both'
if grep -qF "$overlap" "$scratch/errors"; then
  ((code == 1)) && ! grep -qvF "$overlap" "$scratch/errors"
else
  ((code == 0))
fi
