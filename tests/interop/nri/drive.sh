#!/usr/bin/env bash
# The inside of ../nri.sh's sandbox.
set -euo pipefail
driver=$1 go_end=$2

uid=$(kubectl create -o 'jsonpath={.metadata.uid}' -f - <<YAML
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: pair}
spec: {devices: {requests: [{name: cpus, exactly: {deviceClassName: dra.cpu, count: 2}}]}}
YAML
)
kubectl patch resourceclaim pair --subresource status --type merge --patch-file /dev/stdin <<YAML
status:
  allocation:
    devices:
      results:
        - {request: cpus, driver: dra.cpu, pool: n1, device: cpudev000}
        - {request: cpus, driver: dra.cpu, pool: n1, device: cpudev001}
YAML

"$driver" --hostname-override n1 --cpu-device-mode individual --bind-address 127.0.0.1:0 \
  --sysfs-overlay "$(dirname "$0")/four-cpus.yaml" &
pid=$!
"$go_end" node "$uid"

kill -TERM "$pid"
wait "$pid" || { echo "FAIL the driver's exit code after SIGTERM is $?" >&2; exit 1; }
left=$(find /var/lib/kubelet /var/run/cdi/ ! -type d)
[[ -z $left ]] || { echo "FAIL the driver left $left" >&2; exit 1; }
echo "ok   SIGTERM ends the driver, and no socket or CDI file is left"
