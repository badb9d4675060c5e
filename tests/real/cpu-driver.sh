#!/usr/bin/env bash
# Runs fauxlet-cpu-driver, with only its own RBAC, beside a real kubelet of a real cluster. The runtime is
# tests/interop/cri. All of it is in a sandbox with a read-only view of this machine and no network but its own.
#
#   tests/real/cpu-driver.sh BUILD_DIR
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
driver=$(realpath "${1:?usage: cpu-driver.sh BUILD_DIR}")/fauxlet-cpu-driver
built=$(realpath -m "${INTEROP_BIN:-$root/build/interop}")
export K8S_PREFIX=${K8S_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/kubernetes-1.34.3}

if (($# == 1)); then
  "$root/tools/real-cluster" install
  (cd "$root/tests/interop" && go build -o "$built/" ./cri)
  folder=$(mktemp -d -t real-cluster.XXXXXX)
  bwrap --unshare-user --uid 0 --gid 0 --cap-add ALL --unshare-net --unshare-pid --unshare-ipc --unshare-cgroup \
    --die-with-parent --ro-bind / / --dev /dev --proc /proc --ro-bind /proc/sys /proc/sys --tmpfs /run \
    --tmpfs /var/log --tmpfs /var/lib --bind "$folder" "$folder" --setenv TMPDIR /run \
    --setenv PATH "$K8S_PREFIX/bin:/usr/sbin:/usr/bin:/sbin:/bin" "$0" "$1" "$folder" ||
    { echo "The logs are in $folder." >&2; exit 1; }
  exec rm -rf "$folder"
fi

cd "$2"
export KUBECONFIG=$PWD/kubeconfig KUBECACHEDIR=/run/kubectl NO_PROXY=127.0.0.1

await() { # WHAT COMMAND...
  local deadline=$((SECONDS + 120))
  until "${@:2}" >last-try.log 2>&1; do
    ((SECONDS < deadline)) || { echo "FAIL $1" >&2; exit 1; }
    sleep 0.5
  done
  echo "ok   $1"
}

start_kubelet() {
  kubelet --config kubelet.yaml --kubeconfig kubeconfig --hostname-override n1 --node-ip 192.0.2.1 --v 2 \
    >>kubelet.log 2>&1 &
  kubelet_pid=$!
}

published() { [[ $(kubectl get resourceslices -o 'jsonpath={.items[*].spec.devices[*].capacity.*.value}') == 4 ]]; }
registered() { (($(grep -c 'driverName="dra.cpu".* connected=true' kubelet.log) >= $1)); }
created() { jq -se --argjson wanted "$1" 'any(. == $wanted)' containers.jsonl; }
nothing_in() { [[ -z $(find "$@" ! -type d) ]]; }

pin() { # POD CPUSET
  local uid
  uid=$(kubectl create -o 'jsonpath={.metadata.uid}' -f - <<YAML
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: $1}
spec: {devices: {requests: [{name: cpus, exactly: {deviceClassName: dra.cpu, capacity: {requests: {dra.cpu/cpu: "1"}}}}]}}
YAML
  )
  kubectl create -f - >/dev/null <<YAML
apiVersion: v1
kind: Pod
metadata: {name: $1}
spec:
  hostNetwork: true
  automountServiceAccountToken: false
  resourceClaims: [{name: cpus, resourceClaimName: $1}]
  containers: [{name: main, image: "app:1", resources: {claims: [{name: cpus}]}}]
YAML
  await "the runtime gets the CDI ID of pod $1, and NRI pins it to CPU $2" \
    created "{\"pod\": \"$1\", \"cdiDevices\": [\"dra.k8s.io/cpu=claim-$uid\"], \"cpuset\": \"$2\"}"
}

GATES=DRAConsumableCapacity=true "$root/tools/real-cluster" up .
ip address add 192.0.2.1/32 dev lo
"$built/cri" /run/cri.sock >containers.jsonl 2>cri.log &
cat >kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/cri.sock
volumePluginDir: /run/volume-plugins
resolvConf: ""
enableServer: false
healthzPort: 0
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
makeIPTablesUtilChains: false
localStorageCapacityIsolation: false
evictionHard: {memory.available: 1Mi}
oomScoreAdj: 0
featureGates: {DRAConsumableCapacity: true, KubeletInUserNamespace: true, ResourceHealthStatus: true}
YAML
await "the runtime listens" test -S /run/cri.sock
start_kubelet
await "the node is ready" kubectl wait node/n1 --for condition=Ready --timeout 10s

# The server judges the DaemonSet too, but this runtime cannot run its pod.
"$driver" manifests --image example.com/cpu-driver:1 | kubectl create --dry-run=server -f - >/dev/null
"$driver" manifests --image example.com/cpu-driver:1 | kubectl create --selector '!app' -f - >/dev/null
sed "s/token: \"[^\"]*\"/token: $(kubectl create token dracpu -n kube-system)/" kubeconfig >driver.kubeconfig
bwrap --dev-bind / / --tmpfs /sys/devices/system --info-fd 3 "$driver" --kubeconfig driver.kubeconfig \
  --hostname-override n1 --sysfs-overlay "$root/tests/interop/nri/four-cpus.yaml" 2>driver.log 3>driver.json &
driver_job=$!
await "the kubelet registers the driver" registered 1
await "the driver publishes its CPUs" published
await "the driver is healthy" curl -fsS --noproxy '*' http://127.0.0.1:8080/healthz
pin first 0

kill "$kubelet_pid"
wait "$kubelet_pid" || true
start_kubelet
await "a restarted kubelet registers it again" registered 2
pin second 1

kubectl delete pods first second --timeout 120s >/dev/null
await "deleting the pods unprepares their claims" nothing_in /var/run/cdi/
kill -TERM "$(jq -e '."child-pid"' driver.json)"
wait "$driver_job" || { echo "FAIL the driver's exit code after SIGTERM is $?" >&2; exit 1; }
await "SIGTERM ends the driver, which removes its sockets" nothing_in /var/lib/kubelet/plugins{,_registry}
! grep -i forbidden driver.log || { echo "FAIL the driver's RBAC lacks something" >&2; exit 1; }
