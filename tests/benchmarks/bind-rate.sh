#!/usr/bin/env bash
# Prints how many pods a second a real scheduler and controller manager bind, of 8,000 one-device pods on 1,000 nodes.
#
#   bind-rate.sh REAL_CLUSTER [SECONDS]
#
# `REAL_CLUSTER up DIR` starts a control plane and writes DIR/kubeconfig; `down DIR` ends it. kubectl must be on PATH.
# Only the first SECONDS (default 60) of binding count, which favours the peer: it slows down as devices run out.
set -euo pipefail
real_cluster=${1:?usage: bind-rate.sh REAL_CLUSTER [SECONDS]}
window=${2:-60}
scratch=$(mktemp -d)
trap '"$real_cluster" down "$scratch"; rm -rf "$scratch"' EXIT

# These nodes have no kubelets, and must not be tainted for it.
APISERVER_FLAGS=--disable-admission-plugins=TaintNodesByCondition \
  CONTROLLER_FLAGS=--controllers=deployment,replicaset,serviceaccount,resource-claim-controller "$real_cluster" up "$scratch"
export KUBECONFIG=$scratch/kubeconfig

jq -cn '{apiVersion: "resource.k8s.io/v1", kind: "DeviceClass", metadata: {name: "gpu.example.com"},
         spec: {selectors: [{cel: {expression: "device.driver == \"gpu.example.com\""}}]}},
  ("n\(range(1; 1001))" as $name
   | {apiVersion: "v1", kind: "Node", metadata: {$name}, status: {capacity: {cpu: "8", memory: "32Gi", pods: "110"}}},
     {apiVersion: "resource.k8s.io/v1", kind: "ResourceSlice", metadata: {$name},
      spec: {driver: "gpu.example.com", nodeName: $name, pool: {$name, generation: 1, resourceSliceCount: 1},
             devices: [{name: "dev-\(range(8))"}]}})' | kubectl create --validate=false -f - >/dev/null
kubectl create -f "$(dirname "$0")/manifests/fleet.yaml" >/dev/null
kubectl scale deployment/fleet --replicas 8000 >/dev/null

bound() { kubectl get pods --field-selector 'spec.nodeName!=' --no-headers --chunk-size 0 2>/dev/null | wc -l; }
until (($(bound) > 0)); do
  ((SECONDS < 900)) || { echo "no pod was bound" >&2; exit 1; }
  sleep 2
done
before=$(bound)
began=$SECONDS
sleep "$window"
took=$((SECONDS - began))
awk "BEGIN { print ($(bound) - $before) / $took }"
