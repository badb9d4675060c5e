#!/usr/bin/env bash
# Tries both ends of our NRI against the NRI project's Go library, and our gRPC server against the kubelet's clients.
# Needs go, kubectl and bubblewrap, and fauxlet-cpu-driver beside FAUXLET.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: nri.sh FAUXLET}")
here=$(dirname "$(realpath "$0")")
built=$(realpath -m "${INTEROP_BIN:-$here/../../build/interop}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(cd "$here" && go build -o "$built/" ./nri)

echo "== fauxlet-cpu-driver under Go's runtime"
# Sockets and CDI files have fixed paths, so those folders are private to the sandbox.
KUBECACHEDIR=/run/kubectl "$fauxlet" serve --kubeconfig "$scratch/kubeconfig" -- \
  bwrap --unshare-user --unshare-pid --die-with-parent --ro-bind / / --dev /dev --proc /proc \
  --tmpfs /run --tmpfs /var/lib --tmpfs /sys/devices/system \
  "$here/nri/drive.sh" "$(dirname "$fauxlet")/fauxlet-cpu-driver" "$built/nri"

echo "== Go's plugin under fauxlet's runtime"
# The padding makes a message longer than one of Go's reads.
sed "s/PADDING/$(printf 'x%.0s' {1..20000})/" "$here/nri/go-plugin.yaml" >"$scratch/go-plugin.yaml"
"$fauxlet" run "$scratch/go-plugin.yaml" --strict --program "example.com/nri:1=$built/nri"
