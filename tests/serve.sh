#!/usr/bin/env bash
# Tests `serve` and live runs from outside: their files, signals and exit codes, and that they leave nothing behind.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: serve.sh FAUXLET}")
api=$(realpath "$(dirname "$0")/support/api.sh")
scratch=$(mktemp -d)
running=
trap '[[ -z $running ]] || kill -KILL "$running"; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir tmp
export TMPDIR=$scratch/tmp KUBECONFIG=$scratch/config api

fail() {
  echo "line ${BASH_LINENO[-2]}: $*" >&2
  cat out >&2
  exit 1
}
await() { # COMMAND...
  for _ in $(seq 3000); do
    "$@" && return
    sleep 0.02
  done
  fail "this never held: $*"
}
verdict() { [[ $code == "$1" && $(<out) == *"$2"* ]] || fail "expected exit $1 and '$2'; got exit $code"; }
check() { # CODE TEXT ARGUMENT...
  code=0
  "$fauxlet" "${@:3}" >out 2>&1 </dev/null || code=$?
  verdict "$1" "$2"
}
start() {
  "$fauxlet" "$@" >out 2>&1 </dev/null &
  running=$!
}
end_with() { # SIGNAL CODE TEXT
  kill "-$1" "$running"
  code=0
  wait "$running" 2>/dev/null || code=$?
  running=
  verdict "$2" "${3-}"
}
scenario() { printf 'apiVersion: fauxlet/v1\nkind: Scenario\n%s\n' "$(cat)" >"$1"; }
no_files() { [[ -z $(ls -A tmp) ]]; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
maps=/api/v1/namespaces/default/configmaps

# The kubeconfig is private, is there only while the cluster is, and is new each time.
start serve --kubeconfig config
await test -e config
[[ $(stat -c %a config) == 600 ]] || fail "the kubeconfig is not private"
"$api" GET /api/v1/nodes/n1 | jq -e '.status.conditions[] | select(.type == "Ready").status == "True"' >/dev/null
port=$(sed -n 's|.*https://127.0.0.1:\([0-9]*\).*|\1|p' config)
grep -q "0100007F:$(printf %04X "$port") 00000000:0000 0A" /proc/net/tcp || fail "it does not listen on loopback alone"
cp config first
mv out first.out
check 2 'address already in use' serve --kubeconfig other --port "$port"
end_with KILL 137
start serve --kubeconfig config
await grep -q 'serving Kubernetes' out
[[ $(diff first config | grep -cE '^>.* (token|certificate-authority-data):') == 2 ]] || fail "a secret is used again"
[[ $(TOKEN=$(sed -n 's/.* token: //p' first) "$api" GET "$maps" 2>&1) == *'"code":401'* ]] || fail "an old token works"
end_with INT 0
[[ ! -e config ]] || fail "the kubeconfig is left"

# What it did not write, it does not replace.
echo 'clusters: [{name: fauxlet, cluster: {server: "https://example.com"}}]' >foreign
sed 's/^users:$/&\n- {name: mine, user: {}}/' first >grown
ln -s foreign link
for file in foreign grown link; do
  before=$(cat $file)
  check 2 'will not replace it' serve --kubeconfig $file -- true
  [[ $(cat $file) == "$before" ]] || fail "$file was changed"
done
touch empty
check 0 '' serve --kubeconfig empty -- test -s empty
check 2 'not a regular file' serve --kubeconfig tmp
check 2 'cannot be written' serve --kubeconfig absent/config
check 2 'name the same file' serve --kubeconfig config --state ./config
check 2 'needs --kubeconfig' serve
check 2 'takes an IP address' serve --address localhost -- true
check 2 'there is no command absent' serve -- absent

# A command gets the cluster, and no way to another; its code is the result.
check 7 '' serve -- sh -c 'exit 7'
HELM_KUBECONTEXT=real KUBERNETES_SERVICE_HOST=real check 1 '' serve -- printenv HELM_KUBECONTEXT KUBERNETES_SERVICE_HOST
[[ ! -s out ]] || fail "the command could find another cluster"
cat >cleans-up <<'SCRIPT'
trap '"$api" GET /readyz; exit 9' TERM
sleep 600 &
echo $! >child
wait
SCRIPT
start serve -- sh cleans-up
await test -s child
end_with TERM 9 ok
await has_ended "$(<child)"
no_files || fail "a folder is left"

# A scenario that fails is not served.
scenario wrong.yaml <<<'steps: [{expect: {claim: {name: absent}}, within: 0s}]'
check 1 'wrong.yaml:3: step 1' serve wrong.yaml -- touch served
[[ ! -e served ]] || fail "the command ran"

# What is broken or found is told, and the cluster goes on.
scenario guarded.yaml <<<'always: [{object: {kind: ConfigMap, metadata: {name: forbidden}}, count: 0}]
steps: []'
start serve guarded.yaml --kubeconfig config
await test -e config
"$api" POST "$maps" '{"metadata": {"name": "forbidden"}}' >/dev/null
await grep -q 'error: the invariant always is broken' out
"$api" POST /apis/networking.k8s.io/v1/namespaces/default/networkpolicies '{"metadata": {"name": "q"}, "spec": {}}' >/dev/null
await grep -q 'note: no-effect: NetworkPolicy default/q' out
end_with TERM 1
check 1 'is broken' serve guarded.yaml -- "$api" POST "$maps" '{"metadata": {"name": "forbidden"}}'

# The saved state makes the same cluster again.
drivers='drivers: [{name: gpu.example.com, devices: 2}]'
running_four="  - {expect: {container: {namespace: shop, state: running}}, count: 4}
  - {expect: {container: {namespace: shop, cdiDevices: {\$length: 1}}}, count: 2}"
scenario before.yaml <<YAML
$drivers
steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
      - {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop}, stringData: {k: v}}
      - {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {ports: [{port: 80}]}}
      - apiVersion: resource.k8s.io/v1
        kind: ResourceClaimTemplate
        metadata: {name: gpu, namespace: shop}
        spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]}}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: alone, namespace: shop}
        spec: &with-gpu
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          containers: [{name: main, image: app, resources: {claims: [{name: gpu}]}}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: *with-gpu}}
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: work, namespace: shop}
        spec: {parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}
$running_four
YAML
check 0 '' serve before.yaml --state state.yaml -- "$api" POST "$maps" '{"metadata": {"name": "mine"}}'
[[ $(stat -c %a state.yaml) == 600 ]] || fail "the state is not private"
scenario after.yaml <<YAML
$drivers
steps:
  - apply: state.yaml
$running_four
  - expect: {object: {kind: ConfigMap, metadata: {name: mine}}}
  - expect: {object: {kind: Secret, data: {k: dg==}}}
YAML
check 0 '1 passed' run after.yaml --strict

# However a live run ends, its commands and its folder go with it.
scenario long.yaml <<<'steps: [{run: "sleep 9999999 & echo $! >child; echo waiting; while sleep 1; do :; done", timeout: 999h}]'
for way in 'INT 130 1' 'TERM 130 0' 'KILL 137 1' 'KILL 137 0'; do
  read -r signal expected jobs <<<"$way"
  rm -f child
  start run long.yaml -j "$jobs"
  await test -s child
  no_files && fail "the run has no folder"
  end_with "$signal" "$expected"
  [[ $signal == KILL ]] || no_files || fail "a folder is left after $signal"
  await no_files
  await has_ended "$(<child)"
done
check 1 'the run was stopped after 500ms of real time' run long.yaml --timeout 500ms
no_files || fail "a folder is left after a time-out"

# A failed run is kept as it stood, simulated or live, and nothing reacts to a change.
for first in '{wait: 1s}' '{run: "true"}'; do
  scenario failing.yaml <<YAML
cluster: {nodes: [{name: n1, files: {/etc/card: present}}]}
steps:
  - $first
  - apply: {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: main, image: app}]}}
  - {expect: {container: {pod: app, exitCode: 1}}, within: 1m}
YAML
  start run failing.yaml --keep
  await grep -q "the programs' logs" out
  kept=$(sed -n 's/^ *export KUBECONFIG=//p' out)
  [[ $(<"${kept%/*}/kept/nodes/n1/etc/card") == present ]] || fail "the node's file is not kept"
  KUBECONFIG=$kept "$api" DELETE /api/v1/namespaces/default/pods/app >/dev/null
  sleep 0.3
  KUBECONFIG=$kept "$api" GET /api/v1/namespaces/default/pods/app | jq -e '.status.phase == "Running"' >/dev/null
  end_with INT 1 'FAIL failing'
  no_files || fail "a folder is left after --keep"
done

scenario short.yaml <<<'steps: [{run: "echo once >>count"}]'
check 0 '2 seeds' run short.yaml --seeds 2 --json report.json
[[ $(wc -l <count) == 2 ]] || fail "two seeds are not two runs"
jq -e '.scenarios[0].sample.live' report.json >/dev/null
check 1 'chaos-injected-nothing' run short.yaml --chaos
TMPDIR=$scratch/absent check 1 'see TMPDIR' run short.yaml

# A served command lives on the virtual clock if asked, and its run is reported like any other.
check 3 '' serve --clock virtual --json served.json --trace served.jsonl -- sh -c 'sleep 7200; exit 3'
jq -e '.scenarios[0].sample | .clock == "virtual" and .virtualSeconds > 7200 and
  .failures[0].message == "the command exited with code 3"' served.json >/dev/null || fail "the report is not the run's"
grep -q '"kind":"Node"' served.jsonl || fail "the trace lacks the node"
check 2 'needs a command' serve --clock virtual --kubeconfig config

# A process has one tracer, so a run within a run must make do with the clock that it is given.
check 0 'does not allow the virtual clock: ptrace' serve --clock virtual -- \
  env ASAN_OPTIONS=detect_leaks=0 "$fauxlet" run short.yaml
