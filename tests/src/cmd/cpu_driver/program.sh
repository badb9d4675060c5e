#!/usr/bin/env bash
# Tests the built driver: its command line, and its work as an outside program of a scenario.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: program.sh FAUXLET FAUXLET_CPU_DRIVER}")
driver=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset KUBECONFIG KUBERNETES_SERVICE_HOST

check() { # CODE TEXT ARGUMENT...
  local code=0
  HOME=$scratch "$driver" "${@:3}" >out 2>&1 || code=$?
  [[ $code == "$1" ]] && grep -qF -- "$2" out && return
  echo "fauxlet-cpu-driver ${*:3}: expected exit $1 and '$2'; got exit $code and:" >&2
  cat out >&2
  exit 1
}

check 0 '--reserved-cpus' --help
check 0 'fauxlet-cpu-driver 0.' --version
check 2 'usage: manifests --image' manifests
check 2 'unknown flag "reserve-cpus"; the nearest is "reserved-cpus"' --reserve-cpus=0
check 2 '--context needs a value' --context
check 2 'somewhere' --bind-address somewhere:80
echo "kubeconfig: $scratch/from-the-file" >config.yaml
check 2 'from-the-file' --config "$scratch/config.yaml"
check 2 'from-the-flag' --config "$scratch/config.yaml" --kubeconfig "$scratch/from-the-flag"
check 0 'image: "example.com/cpu-driver:1"' manifests --image example.com/cpu-driver:1

"$here/../../../support/needs_sandbox.sh"
mv out manifests.yaml
cp "$here/pins-a-container.yaml" .
"$fauxlet" run pins-a-container.yaml --strict --program "example.com/cpu-driver:1=$driver"
