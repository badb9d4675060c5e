#!/usr/bin/env bash
# Measures `fauxlet serve` beside kube-apiserver with etcd; docs/performance.md has the results.
#
#   tests/benchmarks/serve.sh BUILD [PEER]
#
# BUILD is a build folder with the targets fauxlet and api_load. PEER is a folder that holds kube-apiserver and etcd.
# STARTS (3), CREATE_SECONDS (5) and WATCH_SECONDS (60) say how long it takes. FAUXLET names another program.
set -euo pipefail
build=$(realpath "${1:?usage: serve.sh BUILD [PEER]}")
fauxlet=${FAUXLET:-$build/fauxlet}
peer=${2:+$(realpath "$2")}
load=$build/tests/api_load
for program in "$build/fauxlet" "$load" ${peer:+"$peer/etcd" "$peer/kube-apiserver"}; do
  [[ -x $program ]] || { echo "serve.sh: there is no $program" >&2; exit 2; }
done
scratch=$(mktemp -d)
config=$scratch/kubeconfig
servers=()

stop() {
  ((${#servers[@]} == 0)) || { kill -KILL "${servers[@]}" && wait "${servers[@]}"; } 2>/dev/null || true
  servers=()
  rm -rf "$config" "$scratch/etcd"
}
trap 'stop; rm -rf "$scratch"' EXIT

launch() {
  "$@" >>"$scratch/log" 2>&1 &
  servers+=($!)
}

start_fauxlet() { launch "$build/fauxlet" serve --kubeconfig "$config"; }

# Below the ports that the kernel hands out, so that no client takes one meanwhile.
free_port() { # FROM
  local port=$(($1 + RANDOM % 3000))
  while grep -qs ":$(printf %04X $port) " /proc/net/tcp /proc/net/tcp6; do ((++port)); done
  echo $port
}

# Its keys are made beforehand and its etcd does not sync, both of which favour it.
prepare_peer() {
  port=$(free_port 20000)
  etcd=http://127.0.0.1:$(free_port 24000)
  gossip=http://127.0.0.1:$(free_port 28000)
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >"$scratch/tokens"
  openssl ecparam -name prime256v1 -genkey -noout -out "$scratch/key"
  openssl req -x509 -key "$scratch/key" -subj /CN=peer -addext subjectAltName=IP:127.0.0.1 -out "$scratch/certificate"
  cat >"$scratch/peer-kubeconfig" <<YAML
current-context: peer
clusters: [{name: peer, cluster: {server: "https://127.0.0.1:$port", certificate-authority: "$scratch/certificate"}}]
users: [{name: admin, user: {token: "$token"}}]
contexts: [{name: peer, context: {cluster: peer, user: admin}}]
YAML
}

start_peer() {
  launch "$peer/etcd" --data-dir "$scratch/etcd" --unsafe-no-fsync --listen-client-urls "$etcd" \
    --advertise-client-urls "$etcd" --listen-peer-urls "$gossip" --initial-advertise-peer-urls "$gossip" \
    --initial-cluster "default=$gossip"
  launch "$peer/kube-apiserver" --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port "$port" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/16 \
    --tls-cert-file "$scratch/certificate" --tls-private-key-file "$scratch/key" --token-auth-file "$scratch/tokens" \
    --authorization-mode RBAC --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file "$scratch/key" --service-account-signing-key-file "$scratch/key"
  ln -s "$scratch/peer-kubeconfig" "$config"
}

declare -A ready memory creates
measure() { # NAME
  local began took prober
  for ((start = 0; start < ${STARTS:-3}; ++start)); do
    stop
    "$load" "$config" ready >"$scratch/ready" &
    prober=$!
    sleep 0.2
    began=${EPOCHREALTIME/[.,]/}
    "start_$1"
    wait $prober || { tail "$scratch/log" >&2; exit 1; }
    took=$(($(<"$scratch/ready") - began))
    ((start > 0 && took >= ${ready[$1]:-0})) || ready[$1]=$took
  done
  sleep 3
  memory[$1]=$(for server in "${servers[@]}"; do cat "/proc/$server/status"; done | awk '/^VmRSS/ { kb += $2 } END { print kb }')
  creates[$1]=$("$load" "$config" create "${CREATE_SECONDS:-5}")
  stop
}

row() { # LABEL DIVISOR OURS THEIRS RATIO
  LC_ALL=C awk -v label="$1" -v unit="$2" -v ours="$3" -v theirs="$4" -v ratio="$5" 'BEGIN {
    printf "%-24s %10.1f", label, ours / unit
    if (theirs) printf " %16.1f %8.1f times %s", theirs / unit, ratio == "more" ? ours / theirs : theirs / ours, ratio
    print "" }'
}

measure fauxlet
if [[ $peer ]]; then
  prepare_peer
  measure peer
fi
printf '%-24s %10s %16s\n' "" fauxlet "${peer:+kube-apiserver}"
row "ready after (ms)" 1000 "${ready[fauxlet]}" "${ready[peer]:-0}" sooner
row "idle memory (MB)" 1024 "${memory[fauxlet]}" "${memory[peer]:-0}" less
row "pod creates a second" 1 "${creates[fauxlet]}" "${creates[peer]:-0}" more

"$build/fauxlet" serve --kubeconfig "$config" -- "$load" "$config" watch "${WATCH_SECONDS:-60}" 500 8
