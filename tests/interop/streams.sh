#!/usr/bin/env bash
# Tries kubectl's exec, attach, cp, port-forward and the proxies, over WebSockets and over SPDY. Needs bubblewrap.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: streams.sh FAUXLET}")
for websockets in true false; do
  KUBECTL_REMOTE_COMMAND_WEBSOCKETS=$websockets KUBECTL_PORT_FORWARD_WEBSOCKETS=$websockets \
    bwrap --unshare-net --dev-bind / / "$fauxlet" run "$(dirname "$0")/streams.yaml"
done
