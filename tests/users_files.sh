#!/usr/bin/env bash
# Tests that no test is dropped, that nothing of the user's is lost, and that manifests are read as kubectl reads them:
# users_files.sh FAUXLET
# shellcheck source=/dev/null
source "$(dirname "$0")/reports/fixture.sh"

scenario() { printf 'apiVersion: fauxlet/v1\nkind: Scenario\n%s\n' "$(cat)" >"$1"; }
await() { until "$@"; do sleep 0.02; done; }
scenario a.yaml <<<'steps: [{apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}}]'
cp a.yaml original

# In a folder, whatever is meant as a test is played or refused.
mkdir folder linked
cp a.yaml folder
printf 'steps:\n  - {name: build, args: [make]}\n' >folder/pipeline.yaml
ln -s . folder/circle
exits 0 fauxlet run folder
has out '1 passed'
for text in "$(<a.yaml)"$'\n---\n- wait: 1s' 'steps: [{wait: 1s}]' "$(sed 's,fauxlet/,fauxlet.dev/,' a.yaml)" $'steps:\n- expect: {'; do
  echo "$text" >folder/odd.yaml
  exits 2 fauxlet run folder
  has err odd.yaml
done
ln -sf absent folder/odd.yaml
exits 2 fauxlet run folder
rm folder/odd.yaml
scenario linked/fails.yaml <<<'steps: [{expect: {container: {pod: nobody}}}]'
ln -s ../linked folder
exits 1 fauxlet run folder

# Manifests.
cat >manifests.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: {name: merged, labels: &base {a: base, b: base}}
data: {a: before, <<: *base, b: after, c: first, c: second}
---
apiVersion: v1
kind: Pod
metadata: {name: twice}
spec: {containers: [{name: main, image: app, env: [{name: A, value: first}, {name: A, value: second}]}]}
---
apiVersion: v1
kind: ConfigMapList
items:
  - metadata: {name: got, uid: 11111111-2222-3333-4444-555555555555, resourceVersion: "812", managedFields: [{manager: m}]}
END
printf '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "%s"}}\n' one two >stream.json
scenario reads.yaml <<'END'
steps:
  - apply: manifests.yaml
  - expect: {container: {pod: twice, env: {A: second}}}
  - apply: manifests.yaml
  - apply: stream.json
  - expect: {object: {kind: ConfigMap, data: {a: base, b: after, c: second}}}
  - {expect: {object: {kind: ConfigMap, metadata: {name: {$anyOf: [got, one, two]}}}}, count: 3}
END
exits 0 fauxlet run reads.yaml

# Shards of different sweeps do not merge, and a missing one shows in every format.
exits 0 fauxlet run reads.yaml --seeds 2 --shard 1/2 --json 1.json
for other in 'a.yaml --seeds 2' 'reads.yaml --seeds 3' 'reads.yaml --seeds 2 --seed 9'; do
  # shellcheck disable=SC2086
  exits 0 fauxlet run $other --shard 2/2 --json 2.json
  exits 2 fauxlet report 1.json 2.json
  has err 'different sweeps'
done
echo >>stream.json
exits 0 fauxlet run reads.yaml --seeds 2 --shard 2/2 --json 2.json
exits 2 fauxlet report 1.json 2.json
exits 1 fauxlet report 1.json --junit merged.xml --json merged.json --github
has out '::error title=Runs are lacking'
[[ $(xmllint --xpath 'count(//testcase/error)' merged.xml) == 1 ]] || fail "JUnit does not show the missing shard"
exits 1 jq -e .ok merged.json

# An output replaces only an earlier one of its kind, which does not outlast a run that never began.
for option in --json --junit --html --coverage --trace; do
  exits 2 fauxlet run $option a.yaml reads.yaml
  exits 0 fauxlet run a.yaml $option "output$option"
  exits 0 fauxlet run a.yaml $option "output$option"
done
exits 2 fauxlet serve --state a.yaml -- true
cmp a.yaml original
exits 2 fauxlet run a.yaml --junit output--json
exits 2 fauxlet run a.yaml --json same --trace same
exits 2 fauxlet report output--json --json output--json
exits 2 fauxlet run absent.yaml --json output--json
exits 1 fauxlet report output--json
chmod 644 output--trace
exits 0 fauxlet run a.yaml --trace output--trace
[[ $(stat -c %a output--trace) == 600 ]] || fail "the trace is not private"

# A failed write and a closed pipe cost no other output.
exits 2 fauxlet run a.yaml --trace /dev/full --json survivor.json
exits 0 fauxlet report survivor.json
mkfifo closed
# shellcheck disable=SC2094 # this makes a pipe that has no reader
exec 3<>closed 4>closed 3<&-
fauxlet run a.yaml --json unread.json >&4
exits 0 fauxlet report unread.json
exits 2 sh -c 'fauxlet schema >/dev/full'

# A run that takes too long leaves its trace, and obeys a signal, with workers or without.
scenario endless.yaml <<<'steps: [{install: module-operator, args: [--leader-elect]}, {wait: 8760h}]'
for jobs in 0 1; do
  exits 1 fauxlet run endless.yaml -j $jobs --timeout 300ms --trace "endless-$jobs.jsonl"
  has out 'stopped after 300ms'
  exits 0 jq -es '.[0].type == "run"' "endless-$jobs.jsonl"
done
for jobs in 0 2; do exits 0 fauxlet run a.yaml folder/a.yaml --seeds 26 -j $jobs --trace "ordered-$jobs.jsonl"; done
cmp ordered-0.jsonl ordered-2.jsonl
[[ $(jq 'select(.type == "run").seed' ordered-2.jsonl) == "$(seq 0 25; seq 0 25)" ]] || fail "the runs are out of order"
fauxlet run endless.yaml -j 0 --trace begun.jsonl --json stopped.json >out &
await test -e begun.jsonl
kill -TERM $!
exits 130 wait $!
exits 0 jq -e .interrupted stopped.json

# A second serve loses nothing of the first.
exits 0 fauxlet serve a.yaml --state state.yaml -- true
exits 2 fauxlet serve --state state.yaml -- true
has err 'would lose the objects'
scenario resumes.yaml <<<'steps: [{apply: state.yaml}]'
exits 0 fauxlet serve resumes.yaml --state state.yaml -- true
has state.yaml kept
maps=/api/v1/namespaces/default/configmaps
exits 0 fauxlet serve --state plain.yaml -- "${root:?}/tests/support/api.sh" POST $maps '{"metadata": {"name": "mine"}}'
exits 0 fauxlet serve --state plain.yaml -- "$root/tests/support/api.sh" GET $maps/mine
has plain.yaml mine
for option in --state --kubeconfig; do
  exits 2 fauxlet serve $option "taken$option" -- fauxlet serve $option "taken$option" -- true
  has err 'another fauxlet serve is using'
done

# A command that has left its process group ends with the run too.
scenario daemon.yaml <<<'steps: [{run: "setsid sh -c '\''echo $$ >daemon; exec sleep 60'\'' >/dev/null 2>&1 & until [ -s daemon ]; do sleep 0.01; done"}]'
exits 0 fauxlet run daemon.yaml
! grep -qs '^State:.[^Z]' "/proc/$(<daemon)/status" || fail "a command has outlived its run"
