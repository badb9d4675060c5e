#!/usr/bin/env bash
# Prints a dump of N pods for timing `fauxlet explain`, with a node and a slice for every ten. Of each ten, four have
# their device, and one each has the cause claim-not-named, prepare-failed, devices-in-use, no-matching-device,
# unschedulable and claim-missing. With "distinct", every device has a serial number, and the pods that wait for one
# each have a selector of their own.
set -euo pipefail

if [[ $# -lt 1 || ${2:-distinct} != distinct || ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 N [distinct]" >&2
  exit 2
fi
distinct=${2:-}

node() {
  echo "- {apiVersion: v1, kind: Node, metadata: {name: $1, labels: {zone: a}}, status: {allocatable: {pods: 110}}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: $1-gpu}
  spec:
    driver: gpu.example.com
    nodeName: $1
    pool: {name: $1, generation: 1, resourceSliceCount: 1}
    devices:
    - {name: spare, attributes: {model: {string: small}${distinct:+, serial: {string: $1-spare\}}}}"
  for device in 0 1 2 3 4 5; do
    echo "    - {name: d$device, attributes: {model: {string: big}${distinct:+, serial: {string: $1-$device\}}}}"
  done
}

# claim POD MODEL STATUS MORE_OF_THE_SELECTOR
claim() {
  echo "- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: $1, namespace: default, uid: claim-$1}
  spec:
    devices:
      requests:
      - name: one
        exactly:
          deviceClassName: gpu.example.com
          selectors: [{cel: {expression: \"device.attributes['gpu.example.com'].model == '$2'$4\"}}]
  status: {$3}"
}

# pod NAME PLACEMENT RESOURCES STATE
pod() {
  echo "- apiVersion: v1
  kind: Pod
  metadata: {name: $1, namespace: default, uid: pod-$1, labels: {job: $1}}
  spec:
    $2
    resourceClaims: [{name: gpu, resourceClaimName: $1}]
    containers: [{name: main, image: app, resources: {$3}}]
  status: {containerStatuses: [{name: main, state: {$4: {}}}]}"
}

# event POD REASON MESSAGE
event() {
  echo "- apiVersion: v1
  kind: Event
  metadata: {name: $1.1, namespace: default}
  involvedObject: {kind: Pod, name: $1, namespace: default, uid: pod-$1}
  lastTimestamp: '2025-01-01T00:00:00Z'
  reason: $2
  message: '$3'"
}

echo "apiVersion: v1
kind: List
items:
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu.example.com}
  spec: {selectors: [{cel: {expression: \"device.driver == 'gpu.example.com'\"}}]}"

for ((index = 0; index < $1; index++)); do
  name=job-$index host=n$((index / 10)) place=$((index % 10))
  placement="nodeName: $host" resources="claims: [{name: gpu}]" state=running reason=Started message=Started model=big
  more=
  status="allocation: {devices: {results: [{request: one, driver: gpu.example.com, pool: $host, device: d$place}]}},
    reservedFor: [{resource: pods, name: $name, uid: pod-$name}]"
  if ((place > 5)); then
    placement="nodeSelector: {zone: a}" state=waiting reason=FailedScheduling message="no node is available" status=
  fi
  case $place in
    0) node "$host" ;;
    4) resources= ;;
    5) state=waiting reason=FailedPrepareDynamicResources message="NodePrepareResources failed: no firmware" ;;
    7) model=huge ;;
    8) model=small placement="nodeSelector: {zone: b}" ;;
  esac
  case $distinct$place in
    distinct6) more=" && device.attributes['gpu.example.com'].serial == '$host-0'" ;;
    distinct7) model=huge-$index ;;
    distinct8) placement="nodeSelector: {zone: b$index}" more=" && device.attributes['gpu.example.com'].serial != '$name'" ;;
  esac
  pod "$name" "$placement" "$resources" "$state"
  event "$name" "$reason" "$message"
  if ((place != 9)); then claim "$name" "$model" "$status" "$more"; fi
done
