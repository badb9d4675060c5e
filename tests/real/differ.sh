#!/usr/bin/env bash
# Asks fauxlet and a real API server the same seeded questions about policy-objects.yaml: differ.sh BUILD TOOLS
set -euo pipefail
build=${1:?usage: differ.sh BUILD TOOLS}
tools=${2:?usage: differ.sh BUILD TOOLS}
scratch=$(mktemp -d)
trap '"$tools/real-cluster" down "$scratch/real"; rm -rf "$scratch"' EXIT

"$tools/real-cluster" up "$scratch/real" api
# The real server has no controllers, so neither may fauxlet's write anything.
echo '{apiVersion: fauxlet/v1, kind: Scenario, steps: [{stop: controller-manager}]}' >"$scratch/cluster.yaml"
# shellcheck disable=SC2016 # the inner shell expands these
DIFFER_OBJECTS=policy-objects.yaml "$build/fauxlet" serve "$scratch/cluster.yaml" -- \
  sh -c 'python3 "$0" api "$KUBECONFIG" "$1" 0 300' "$tools/differ/differ.py" "$scratch/real/kubeconfig"
