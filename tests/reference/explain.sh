#!/usr/bin/env bash
# Checks each pod of REFERENCE_DIR/dump.yaml against REFERENCE_DIR/causes.json: in the dump, and in the scenario that
# `import` makes of it, which must also pass.
set -uo pipefail

if [[ $# != 2 ]]; then
  echo "usage: $0 FAUXLET REFERENCE_DIR" >&2
  exit 2
fi
fauxlet=$1
dump=$2/dump.yaml
causes=$2/causes.json
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# explains POD ARGUMENT...: the codes and the exit code are the expected ones.
explains() {
  local pod=$1 code=0 wanted found
  shift
  "$fauxlet" explain "pod/$pod" --json "$@" >"$work/explanation.json" || code=$?
  wanted=$(jq -c --arg pod "$pod" '.[$pod] | sort | {codes: ., exit: ([length, 1] | min)}' "$causes")
  found=$(jq -c --argjson code "$code" '{codes: [.causes[].code] | sort, exit: $code}' "$work/explanation.json")
  echo "expected $wanted, found ${found:-no explanation}"
  [[ $found == "$wanted" ]]
}

reproduces() {
  "$fauxlet" import -f "$dump" "pod/$1" >"$work/imported.yaml" &&
    "$fauxlet" run "$work/imported.yaml" &&
    explains "$1" --scenario "$work/imported.yaml"
}

passed=0
failed=0
# check NAME COMMAND...
check() {
  if "${@:2}" >"$work/output" 2>&1; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAIL $1"
    sed 's/^/     /' "$work/output"
  fi
}

for pod in $(jq -r 'keys[]' "$causes"); do
  check "$pod: explain" explains "$pod" -f "$dump"
  check "$pod: import" reproduces "$pod"
done
echo "$passed passed, $failed failed"
[[ $passed -gt 0 && $failed == 0 ]]
