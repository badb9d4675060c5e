#!/usr/bin/env bash
# Follows docs/operators.md with the site operator, then shows that --every-fault finds each of its planted bugs, with
# one fault and a scenario that fails again. Needs go and jq.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: operator.sh FAUXLET}")
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "operator.sh: $1" >&2
  exit 1
}

mkdir "$scratch/tools"
ln -s "$fauxlet" "$scratch/tools/fauxlet"
export PATH=$scratch/tools:$PATH
unset GITHUB_ACTIONS
cp -r "$root"/tests/interop/{go.mod,go.sum,operator} "$scratch"
cd "$scratch/operator"

echo "== the guide"
# shellcheck disable=SC2016 # the backquotes are Markdown
sed -n '/^```shell$/,/^```$/{/^```/!p}' "$root/docs/operators.md" | bash -ex | tee guide
grep -qE '^ok +life-cycle \([1-9][0-9]+ of [0-9]+ places tried' guide || fail "the operator without bugs must pass a sweep"

echo "== the planted bugs"
# Each bug is known by what it leaves behind.
declare -A signs=(
  [twins]='+ Deployment default/* of a Site'
  [early-finalizer]='+ ConfigMap edge/default.shop'
  [two-writes]='- ServiceAccount default/shop-account'
  [missed-deletion]='~ ConfigMap edge/default.shop data.pages'
  [ignored-conflict]='~ ConfigMap edge/default.shop data.pages'
  [repeated-create]='+ ConfigMap default/* of a Site'
)
declare -A faults=(
  [twins]='resource: deployments, delay'
  [early-finalizer]='crash: true'
  [two-writes]='crash: true'
  [missed-deletion]='cut: true'
  [ignored-conflict]='conflict: true'
  [repeated-create]='lostReply: true'
)

find_bugs() { # BUG...
  local bug again
  {
    cat scenarios/life-cycle.yaml
    echo "programs: {'example.com/site-operator:*': {env: {BUGS: '$(IFS=,; echo "$*")'}}}"
  } >scenarios/buggy.yaml
  fauxlet run scenarios/buggy.yaml || fail "a plain run must miss $*"
  if fauxlet run scenarios/buggy.yaml --every-fault --json found.json; then fail "the sweep has missed $*"; fi
  [[ $(jq '.scenarios[0].causes | length' found.json) == "$#" ]] || fail "there must be one cause for each of $*"

  for bug; do
    jq -er --arg sign "${signs[$bug]}" --arg fault "${faults[$bug]}" '
      .scenarios[0].causes[].example
      | select((.cause | contains($sign)) and (.chaosFaults | length == 1) and (.chaosFaults[0] | contains($fault)))
      | .reproduction' found.json >"scenarios/$bug.yaml" || fail "no single fault shows $bug"
    again=$(seq 20 | { xargs -P "$(nproc)" -I{} fauxlet run "scenarios/$bug.yaml" || true; } | grep -c '^FAIL' || true)
    ((again >= 19)) || fail "the scenario for $bug fails in only $again runs of 20"
    sed -i 's/BUGS:/MENDED:/' "scenarios/$bug.yaml"
    fauxlet run "scenarios/$bug.yaml" --allow fault-never-struck || fail "the scenario for $bug must pass once it is mended"
  done
}

find_bugs "${!signs[@]}"
echo "The site operator passes a sweep, and each of its ${#signs[@]} bugs is found."
