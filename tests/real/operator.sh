#!/usr/bin/env bash
# Shows that fauxlet-operator, with only its own RBAC, makes the same DaemonSets on real Kubernetes as in a simulation.
# On the way it tries the webhook's certificate, leader election, SIGTERM, the metrics and `explain --kubeconfig`.
#
#   tests/real/operator.sh BUILD TOOLS        starts a control plane with TOOLS/real-cluster
#   tests/real/operator.sh BUILD KUBECONFIG   uses a new one on this machine that has no kubelets, and leaves it littered
#
# No image is run: the operators are processes here, with tokens of their service accounts. Needs kubectl, jq and curl.
set -euo pipefail
build=$(realpath "${1:?usage: operator.sh BUILD TOOLS|KUBECONFIG}")
cluster=$(realpath "${2:?usage: operator.sh BUILD TOOLS|KUBECONFIG}")
inputs=$(dirname "$(realpath "$0")")/operator
PATH=${K8S_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/kubernetes-1.34.3}/bin:$PATH
scratch=$(mktemp -d)
cd "$scratch"

finish() {
  local code=$? job
  ((code == 0)) || tail -n 20 ./*.log >&2 || true
  for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
  [[ ! -d $cluster ]] || "$cluster/real-cluster" down "$scratch/cluster"
  rm -rf "$scratch"
}
trap finish EXIT

fail() { echo "FAILED: $*" >&2; exit 1; }

eventually() { # COMMAND...
  local deadline=$((SECONDS + 120))
  until "$@" >/dev/null 2>last-error; do
    ((SECONDS < deadline)) || fail "this never held: $* $(<last-error)"
    sleep 0.3
  done
}

shows() { # FILTER KUBECTL-ARGUMENT...
  kubectl get "${@:2}" -o json | jq -e "$1"
}

account_kubeconfig() { # NAMESPACE ACCOUNT
  kubectl config view --raw --minify --flatten -o json |
    TOKEN=$(kubectl -n "$1" create token "$2") jq '.users[0].user = {token: env.TOKEN}' >"$2.kubeconfig"
}

start_module_operator() { # NAME
  POD_NAMESPACE=kmm-operator-system RELATED_IMAGE_WORKER=fauxlet/module-worker:0.1 \
    "$build/fauxlet-operator" module --leader-elect --kubeconfig kmm-operator.kubeconfig --webhook-cert-dir . \
    --webhook-bind-address 127.0.0.1:0 --metrics-bind-address 127.0.0.1:0 2>"$1.log" &
}

port_of() { sed -n "s/.*serving port $2 on .*://p" "$1.log"; } # NAME PORT

send_webhooks_to() { # NAME
  kubectl get validatingwebhookconfiguration kmm-operator -o json |
    jq ".webhooks[].clientConfig.service.port = $(port_of "$1" 9443)" | kubectl replace -f - >/dev/null
}

refuses_a_bad_module() {
  sed 's|path: /dev/acme|path: /etc|' "$inputs/wishes.yaml" | { kubectl apply --dry-run=server -f - 2>&1 || true; } |
    grep 'admission webhook "vmodule.kb.io" denied'
}

stop() { # PID
  kill -TERM "$1"
  wait "$1" || fail "an operator exited with $? after SIGTERM"
}

# Does the kubelet's part for the pods that the Module operator waits for.
end_pods_until_loaded() {
  local pod
  for pod in $(kubectl get pods -o name | grep -E 'pull-pod|kmm-worker'); do
    kubectl patch "$pod" --subresource status --type merge -p '{"status": {"phase": "Succeeded"}}'
  done
  shows '.metadata.labels | has("kmm.node.kubernetes.io/default.loaded.ready")' node n1
}

if [[ -d $cluster ]]; then
  "$cluster/real-cluster" up "$scratch/cluster"
  export KUBECONFIG=$scratch/cluster/kubeconfig
else
  export KUBECONFIG=$cluster
fi
kubectl config view --minify -o json | jq -e '.clusters[0].cluster.server | test("^https://(127.0.0.1|localhost):")' \
  >/dev/null || fail "the API server must be on this machine, to reach the webhook"
shows '.items == []' nodes >/dev/null || fail "the cluster has nodes, so it may be in use"
echo "Kubernetes $(kubectl get --raw /version | jq -r .gitVersion)"

for system in module lvm; do
  "$build/fauxlet-operator" manifests $system --image "fauxlet/$system-operator:0.1" | kubectl apply -f - >/dev/null
done
kubectl wait --for condition=Established --timeout 2m crd --all >/dev/null
# The API server then calls this machine, and still checks the certificate for the Service's name.
kubectl -n kmm-operator-system delete service kmm-operator-webhook >/dev/null
kubectl -n kmm-operator-system create service externalname kmm-operator-webhook --external-name localhost >/dev/null
for file in tls.crt tls.key; do
  kubectl -n kmm-operator-system get secret kmm-operator-webhook -o json | jq -r ".data[\"$file\"] | @base64d" >$file
done
account_kubeconfig kmm-operator-system kmm-operator
account_kubeconfig lvm-operator-system lvm-operator
eventually shows '.items | length == 2' pods -A -l 'app in (kmm-operator, lvm-operator)'
echo "ok   the manifests apply, and their pods are admitted"

POD_NAMESPACE=lvm-operator-system POD_NAME=$(kubectl -n lvm-operator-system get pods -o jsonpath='{..metadata.name}') \
  "$build/fauxlet-operator" lvm --leader-elect --kubeconfig lvm-operator.kubeconfig 2>lvm.log &
lvm=$!
start_module_operator first
first=$!
eventually grep 'leading as' first.log
start_module_operator second
second=$!
eventually grep 'waiting, since the leader is' second.log
send_webhooks_to second
eventually refuses_a_bad_module
echo "ok   one operator leads, and the other answers the webhook over TLS"

kubectl create -f - >/dev/null <<<'{"apiVersion": "v1", "kind": "Node",
  "metadata": {"name": "n1", "labels": {"acme": "present"}}, "spec": {},
  "status": {"nodeInfo": {"kernelVersion": "6.1.0", "bootID": "1"}, "conditions": [{"type": "Ready", "status": "True"}]}}'
kubectl apply -f "$inputs/wishes.yaml" >/dev/null
eventually end_pods_until_loaded
eventually shows '.items | length == 4' daemonsets -A

"$build/fauxlet" run "$inputs/simulated.yaml" --trace trace.jsonl >simulation.log
essence='map(.metadata |= {name: (.generateName // .name), namespace, labels, annotations, finalizers, generation,
    owners: (.ownerReferences | map(del(.uid)))} | {metadata, spec}) | sort_by(.metadata.name)'
jq -nS 'def patched($with): if ($with | type) != "object" then $with else
    reduce ($with | keys[]) as $key (objects // {}; if $with[$key] == null then del(.[$key])
      else .[$key] = (.[$key] | patched($with[$key])) end) end;
  reduce (inputs | select(.kind == "DaemonSet")) as $write ({};
    .[$write.key] = (.[$write.key] | patched($write.object // $write.changes))) | map(values) | '"$essence" \
  trace.jsonl >simulated.json
same_daemon_sets() { kubectl get daemonsets -A -o json | jq -S ".items | $essence" | diff -u simulated.json - >&2; }
same_daemon_sets || fail "the DaemonSets differ"
echo "ok   the same $(jq length simulated.json) DaemonSets as in the simulation, in all $(jq '[.. | scalars] | length' simulated.json) values"

eventually shows '.status.conditions | length > 0' -n lvm-operator-system lvmcluster main
eventually shows . deviceclass acme.example.com
curl -fsS --noproxy '*' "http://127.0.0.1:$(port_of first 8080)/metrics" | grep -qx 'kmm_module_num 2' ||
  fail "the metrics do not count two Modules"

stop $first
grep -q 'handed the Lease back' first.log || fail "the leader kept its Lease"
kubectl delete daemonsets -A --all >/dev/null
eventually same_daemon_sets
grep -q 'leading as' second.log || fail "the second operator acts without the Lease"
echo "ok   after SIGTERM the other operator leads, and deleted DaemonSets come back the same"

kubectl create -f - >/dev/null <<<'{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "lost"},
  "spec": {"resourceClaims": [{"name": "gpu", "resourceClaimName": "absent"}], "containers": [{"name": "c", "image": "i"}]}}'
{ "$build/fauxlet" explain pod/lost --kubeconfig "$KUBECONFIG" || true; } | grep 'BROKEN.*claim-missing' >/dev/null ||
  fail "explain --kubeconfig does not find the missing claim"
echo "ok   explain --kubeconfig"

stop $second
stop $lvm
! grep -i forbidden first.log second.log lvm.log || fail "an operator lacks a right"
echo "ok   nothing was forbidden, and all stopped cleanly"
