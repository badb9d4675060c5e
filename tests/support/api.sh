#!/usr/bin/env bash
# One request to the cluster of $KUBECONFIG, for tests that must run without kubectl: api.sh METHOD PATH [JSON]
set -euo pipefail
field() { sed -n "s/^[ -]*$1: \"\{0,1\}\([^\"]*\)\"\{0,1\}\$/\1/p" "${KUBECONFIG:?}"; }
exec curl --silent --show-error --fail-with-body --noproxy '*' --max-time 60 --request "$1" \
  --cacert <(field certificate-authority-data | base64 -d) --header "Authorization: Bearer ${TOKEN:-$(field token)}" \
  ${3:+--header "Content-Type: application/json" --data "$3"} "$(field server)$2"
