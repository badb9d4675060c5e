#!/usr/bin/env bash
# Input beyond a stated limit is refused by name, within a cap on memory and on processor time.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: limits.sh FAUXLET}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

repeat() { awk -v text="$2" "BEGIN { for (i = 1; i <= $1; ++i) printf text, i, i - 1 }"; } # COUNT FORMAT
head=$'apiVersion: fauxlet/v1\nkind: Scenario\n'

# Plays the scenario whose body is on standard input.
ends_with() { # CODE TEXT
  { printf %s "$head"; cat; } >big.yaml
  local code=0
  (ulimit -d $((768 * 1024)) -t 120 && exec "$fauxlet" run big.yaml -j 0) >output 2>&1 || code=$?
  [[ $code == "$1" ]] && grep -qF -- "$2" output && return
  echo "expected exit $1 and '$2'; got exit $code and:" >&2
  cut -c -300 output | head >&2
  exit 1
}
refused() { ends_with 2 "$1"; }

{ printf 'description: '; head -c $((65 << 20)) /dev/zero | tr '\0' x; } | refused 'larger than 64 MiB'
{ printf 'steps: '; repeat 2000 '['; } | refused 'nested more than 1000 levels deep'
{ printf 'steps: ['; repeat 2000001 '0,'; } | refused 'more than 2000000 values'
{ printf 'steps: '; repeat 900 '&a%d ['; repeat 3000 '0,'; repeat 900 ']'; } | refused 'more than 2000000 values'
{ echo 'a0: &a0 [x, x]'; for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done; } |
  refused 'aliases expand to more than'
{ printf 'a: &a '; repeat 100000 0123456789x; printf '\nsteps: ['; repeat 100 '*a,'; } | refused 'aliases expand to more than'

{ echo 'steps:'; repeat 100001 '- wait: 0\n'; } | refused 'at most 100000 steps'
printf 'steps: []\ncluster: {nodes: 10001}' | refused 'from 0 to 10000'
printf 'steps: []\ncluster: {nodes: [{name: a, count: 9000}, {name: b, count: 9000}]}' | refused 'at most 10000 nodes'
{ repeat 11 "steps: []\ncluster: {nodes: 10000}\n---\n${head//$'\n'/\\n}"; echo 'steps: []'; } | refused 'at most 100000 nodes in all'
{ printf 'steps: []\ncluster: {nodes: [{name: a, count: 10000, files: {/f: '; repeat 100000 x; echo '}}]}'; } |
  refused 'files of all nodes have at most 128 MiB'
{ printf 'steps: []\ndrivers:\n'; repeat 101 '- name: d%d\n'; } | refused 'at most 100 drivers'

{ printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: '; repeat 6400000 x; echo '}'; } >map.yaml
{ echo 'steps:'; repeat 50 '- apply: map.yaml\n'; } | refused 'at most 4000000 values in all'

list="[$(repeat 99 '%d,')0]"
# shellcheck disable=SC2016 # $cel is the pattern's operator
ends_with 1 'big.yaml:4: step 1: $cel: operation cancelled: actual cost limit exceeded' <<YAML
steps:
  - expect: {object: {kind: Node, metadata: {\$cel: "$list.all(a, $list.all(b, $list.all(c, $list.all(d, a + b + c + d >= 0))))"}}}
    count: 0
YAML

# A node's paths stay on the node, whatever they are.
ends_with 0 '1 passed' <<YAML
steps:
  - node: {name: n1, files: {"/../../../..$scratch/escaped": text}}
  - expect: {file: {path: "$scratch/escaped"}}
YAML
[[ ! -e escaped ]] || { echo "a node's file reached this machine" >&2; exit 1; }
