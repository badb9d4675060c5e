#!/usr/bin/env bash
# Prints a scenario of a given size.
#
#   make-scenario.sh fleet NODES PODS    brings one-device pods to Running; they take every device
#   make-scenario.sh idle DURATION       100 nodes with a pod each, and then nothing for that long
#   make-scenario.sh churn PODS          one pod after another gets a device and goes
set -euo pipefail
manifests=$(realpath "$(dirname "$0")/manifests")

cluster() { # NODES DEVICES
  cat <<YAML
apiVersion: fauxlet/v1
kind: Scenario
cluster: {nodes: $1}
drivers: [{name: gpu.example.com, devices: $2}]
steps:
  - apply: "$manifests/fleet.yaml"
YAML
}

fleet() { # NODES PODS
  cluster "$1" $(($2 > 0 ? $2 / $1 : 8))
  cat <<YAML
  - patch: {kind: Deployment, metadata: {name: fleet}, spec: {replicas: $2}}
  - {expect: {container: {state: running, cdiDevices: {\$length: 1}}}, count: $2, within: 30m}
YAML
}

churn() { # PODS
  cluster 1 1
  for ((pod = 0; pod < $1; ++pod)); do
    cat <<YAML
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: pod-$pod}
      spec:
        resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
        containers: [{name: main, image: "app:1", resources: {claims: [{name: gpu}]}}]
  - expect: {container: {pod: pod-$pod, state: running}}
  - delete: pod/pod-$pod
  - {expect: {claim: {owner: pod-$pod}}, count: 0}
YAML
  done
}

case ${1-} in
  fleet) fleet "$2" "$3" ;;
  idle) fleet 100 100 && echo "  - wait: $2" ;;
  churn) churn "$2" ;;
  *) sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2 ;;
esac
