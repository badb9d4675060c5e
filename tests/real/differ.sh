#!/usr/bin/env bash
# Asks fauxlet and real Kubernetes the same seeded questions, and fails if any answer differs.
#
#   differ.sh BUILD TOOLS                      a short round of everything
#   differ.sh BUILD TOOLS ROUND FIRST END      ROUND is a file of tools/differ, `scheduling` or `scheduling-with-shares`
set -euo pipefail
build=${1:?usage: differ.sh BUILD TOOLS [ROUND FIRST END]}
tools=${2:?usage: differ.sh BUILD TOOLS [ROUND FIRST END]}

if (($# == 2)); then
  for objects in "$tools"/differ/*objects.yaml; do "$0" "$build" "$tools" "$(basename "$objects")" 0 500; done
  for round in scheduling scheduling-with-shares; do "$0" "$build" "$tools" "$round" 0 30; done
  exit
fi

round=$3
scratch=$(mktemp -d)
trap '"$tools/real-cluster" down "$scratch/real"; rm -rf "$scratch"' EXIT

gates=DRAExtendedResource=true,DRAPartitionableDevices=true,DRADeviceTaints=true
[[ $round == scheduling ]] || gates+=,DRAConsumableCapacity=true
if [[ $round == scheduling* ]]; then
  part=scheduling steps=
else
  # The real server then has no controllers, so neither may fauxlet's write anything.
  part=api steps='{stop: controller-manager}, {stop: scheduler}'
  export DIFFER_OBJECTS=$round
fi
GATES=$gates "$tools/real-cluster" up "$scratch/real" $part
echo "{apiVersion: fauxlet/v1, kind: Scenario, cluster: {featureGates: {${gates//=/: }}}, steps: [$steps]}" >"$scratch/cluster.yaml"
echo "$round:" >&2
# shellcheck disable=SC2016 # the inner shell expands these
"$build/fauxlet" serve "$scratch/cluster.yaml" -- \
  sh -c 'python3 "$0" "$1" "$KUBECONFIG" "$2" "$3" "$4"' "$tools/differ/differ.py" $part "$scratch/real/kubeconfig" "$4" "$5"
