#!/usr/bin/env bash
# Runs envtest suites of client-go and controller-runtime against `serve` and `envtest`, and then a webhook in a pod.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: go.sh FAUXLET}")
here=$(realpath "$(dirname "$0")")
bin=$(realpath -m "${INTEROP_BIN:-$here/../../build/interop}")
cd "$here/envtest"
go test -c -o "$bin/" ./...

USE_EXISTING_CLUSTER=true "$fauxlet" serve cluster.yaml --strict -- "$bin/envtest.test" -test.v -test.timeout=10m
KUBEBUILDER_ASSETS=$("$fauxlet" envtest cluster.yaml --folder "$bin/cluster-assets") "$bin/envtest.test" -test.v -test.timeout=10m
KUBEBUILDER_ASSETS=$("$fauxlet" envtest --folder "$bin/assets") "$bin/bare.test" -test.v -test.timeout=10m
"$fauxlet" run webhook-in-a-pod.yaml --strict --program "example.com/widgets:*=$bin/envtest.test"
