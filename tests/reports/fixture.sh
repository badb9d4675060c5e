#!/usr/bin/env bash
# Sourced by the tests beside it. Enters a scratch folder with `fauxlet` on the PATH, passing scenarios in scenarios/,
# and in failing/ one that fails and is full of text that means something to XML, HTML or GitHub.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{bin,scenarios,failing}
ln -s "$(realpath "${1:?give the path of fauxlet}")" "$scratch/bin/fauxlet"
PATH=$scratch/bin:$PATH
unset GITHUB_ACTIONS
cp -r "$root"/scenarios/basics/{one-gpu.yaml,failing-driver-holds-the-pod-until-it-recovers.yaml,manifests} "$scratch/scenarios"
cd "$scratch"

cat >failing/$'odd\xff.yaml' <<'END'
apiVersion: fauxlet/v1
kind: Scenario
name: "</script><img id=injected src=x>"
description: "<!--<script>document.title='taken'</script> ]]> \x01\e[31m {{script}}"
drivers: [{name: gpu.example.com, devices: 1}]
steps:
  - fault: {driver: gpu.example.com, method: NodePrepareResources, claimError: "<img id=injected> ]]> \x01\n::error::forged"}
  - apply: ../scenarios/manifests/trainer.yaml
  - name: "first line\n::error::forged ]]> \x01"
    expect: {container: {name: main, state: running}}
END

fail() { echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $1" >&2; exit 1; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 2000 "$1")"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }

# Leaves the command's output in the files out and err.
exits() { # CODE COMMAND...
  local code=0
  "${@:2}" >out 2>err || code=$?
  [[ $code == "$1" ]] || fail "${*:2}: expected exit $1, got $code: $(cat out err)"
}
