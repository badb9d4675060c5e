#!/usr/bin/env bash
# Tests the programs that have the real API client, `explain --kubeconfig` and fauxlet-operator, against `fauxlet serve`.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: real_client.sh FAUXLET OPERATOR}")
operator=$(realpath "${2:?usage: real_client.sh FAUXLET OPERATOR}")
repo=$(dirname "$(realpath "$0")")/..
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
unset KUBECONFIG KUBERNETES_SERVICE_HOST NODE_NAME

fail() { echo "$*" >&2; tail -n 20 out err ./*.log >&2; exit 1; }

gives() { # CODE TEXT COMMAND...
  local code=0
  "${@:3}" >out 2>err || code=$?
  if [[ $code != "$1" ]] || ! grep -qF -- "$2" out err; then fail "${*:3}: expected exit $1 and '$2'; got exit $code"; fi
}

soon() { # COMMAND...
  for _ in {1..1200}; do "$@" >out 2>err && return; sleep 0.1; done
  fail "this never held: $*"
}

gives 0 'fauxlet-operator manifests' "$operator" --help
gives 0 'fauxlet-operator 0.' "$operator" --version
gives 2 'a command is needed' "$operator"
gives 2 'unknown command "modul"; the nearest is module' "$operator" modul
gives 2 'name a kubeconfig' "$operator" module
gives 2 'open absent: no such file' "$operator" lvm --kubeconfig absent
gives 2 '"8080" is no address' "$operator" module --metrics-bind-address 8080
gives 2 '--image must name' "$operator" manifests module
gives 2 'for module and for lvm' "$operator" manifests cpu --image i
gives 0 'cert-manager.io/inject-ca-from: kmm-operator-system/' "$operator" manifests module --image i --cert-manager

# The worker finds only this modprobe.
mkdir bin
printf '#!/bin/sh\necho "$*: not found" >&2\nexit 1\n' >bin/modprobe
chmod +x bin/modprobe
echo 'modprobe: {moduleName: acme, dirName: /opt}' >worker.yaml
gives 1 'modprobe exited with 1: -vd /tmp/opt acme: not found' env PATH="$PWD/bin" "$operator" kmod load worker.yaml
"$operator" noop

# The claim that matters is on the second page of its list.
for name in filler-{1..500} zz; do
  echo "--- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: $name},"
  echo "     spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}"
done >claims.yaml
cat >cluster.yaml <<YAML
apiVersion: fauxlet/v1
kind: Scenario
drivers: [{name: gpu.example.com, devices: 1}]
allows: [{device-not-injected: pod default/careless}]
steps:
  - apply: claims.yaml
  - apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: careless}
        spec: {resourceClaims: [{name: gpu, resourceClaimName: zz}], containers: [{name: main, image: app}]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: reader}
        rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: reader}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
        subjects: [{kind: User, name: ada}]
  - expect: {container: {pod: careless, state: running}}
  - apply: $repo/src/controllers/module/manifests/module-crd.yaml
  - apply: $repo/src/controllers/module/manifests/internal-crds.yaml
  - apply: $repo/src/controllers/module/manifests/rbac.yaml
  - apply: $repo/scenarios/module-operator/manifests/loader-and-plugin.yaml
YAML
"$fauxlet" serve cluster.yaml --kubeconfig admin >serve.log 2>&1 &
server=$!
soon test -f admin
as() { sed "s/^\( *\)token: .*/&\n\1as: $2/" admin >"$1"; } # FILE USER

gives 1 'claim-not-named' "$fauxlet" explain pod/careless --kubeconfig admin
gives 1 '1 of 1 pod' "$fauxlet" explain --kubeconfig admin --context fauxlet
gives 0 'Reproduces claim-not-named' "$fauxlet" import pod/careless --kubeconfig admin
gives 2 'has no context "other"' "$fauxlet" explain --kubeconfig admin --context other
gives 2 'excludes' "$fauxlet" explain --kubeconfig admin -f claims.yaml
as tenant ada
gives 1 'only in the namespace default' "$fauxlet" explain pod/careless --kubeconfig tenant
grep -q 'you may not list deviceclasses' err || fail "explain does not say what it could not read"
gives 2 'pods is forbidden' "$fauxlet" explain pod/kube-system/careless --kubeconfig tenant
sed 's/token: .*/token: wrong/' admin >stranger
gives 2 'cannot read the cluster: Unauthorized' "$fauxlet" explain --kubeconfig stranger

ln -s "$operator" manager
ln -s "$operator" vgmanager
gives 2 'POD_NAMESPACE must be set' env -u POD_NAMESPACE ./manager --kubeconfig admin
gives 2 'NODE_NAME must be set' ./vgmanager --kubeconfig admin

as account system:serviceaccount:kmm-operator-system:kmm-operator
module=(env POD_NAMESPACE=kmm-operator-system RELATED_IMAGE_WORKER=worker "$operator" module --kubeconfig account
  --leader-elect --webhook-cert-dir . --webhook-bind-address 127.0.0.1:0 --metrics-bind-address 127.0.0.1:0)
gives 1 'port 9443 has no certificate: open ./tls.crt' "${module[@]}"
"$operator" manifests module --image example.com/operator >module.yaml
for file in tls.crt tls.key; do sed -n "s/^ *$file: //p" module.yaml | tr -d '"' | base64 -d >$file; done
"${module[@]}" 2>operator.log &
leader=$!
soon grep 'leading as' operator.log
metrics() { curl -fsS --noproxy '*' "http://$(sed -n 's/.*port 8080 on //p' operator.log)/metrics"; }
soon metrics
gives 0 'kmm_device_plugin_num 1' metrics
kill -TERM $leader
wait $leader || fail "the operator exited with $? after SIGTERM"
grep -q 'handed the Lease back' operator.log || fail "the operator kept its Lease"
kill -TERM $server
wait $server

# As deployed: in pods, with their service accounts, and called by the API server over TLS.
"$repo/tests/support/needs_sandbox.sh" || exit 0
cat >deployed.yaml <<YAML
apiVersion: fauxlet/v1
kind: Scenario
cluster:
  nodes: [{name: n1, labels: {acme: present}}]
programs:
  example.com/operator: {exec: "$operator"}
steps:
  - install: cert-manager
  - apply: module.yaml
  - apply:
      apiVersion: kmm.sigs.x-k8s.io/v1beta1
      kind: Module
      metadata: {name: acme}
      spec: {selector: {acme: present}, devicePlugin: {container: {image: example.com/acme-plugin:1}}}
    within: 2m
  - expect: {daemonSet: {nodes: [n1], ready: 1}}
  - patch:
      kind: Module
      metadata: {name: acme}
      spec: {devicePlugin: {volumes: [{name: etc, hostPath: {path: /etc}}]}}
    refused: {message: {\$contains: denied the request}}
YAML
gives 0 '1 passed' "$fauxlet" run deployed.yaml
"$operator" manifests module --image example.com/operator --cert-manager >module.yaml
gives 0 '1 passed' "$fauxlet" run deployed.yaml
