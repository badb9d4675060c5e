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

KUBECTL=$(command -v kubectl) timeout 600 "$fauxlet" serve --kubeconfig "$scratch/kubeconfig" -- \
  "$shared/tools/api-check" "$scratch/kubeconfig" "$shared"/reference/api/*.yaml
