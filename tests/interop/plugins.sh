#!/usr/bin/env bash
# Tries the kubelet's plugin protocols against programs on Kubernetes's own gRPC packages. Needs go and bubblewrap.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: plugins.sh FAUXLET}")
cd "$(dirname "$0")"
built=$(realpath -m "${INTEROP_BIN:-../../build/interop}")
go build -o "$built/" ./plugins ./quirky-plugins
"$fauxlet" run plugins/kubelet.yaml --strict --program "plugins=$built/plugins"
"$fauxlet" run quirky-plugins/scenarios --program "plugins=$built/quirky-plugins"
