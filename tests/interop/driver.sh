#!/usr/bin/env bash
# Follows docs/drivers.md with the widget driver, then shows that each check finds the flaw of its name.
# Needs go and helm. As root, it runs fauxlet as nobody.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: driver.sh FAUXLET}")
root=$(realpath "$(dirname "$0")/../..")
built=$(realpath -m "${INTEROP_BIN:-$root/build/interop}")
scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT

fail() {
  echo "driver.sh: $1" >&2
  exit 1
}

as_user() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${drop[@]}" env -u GITHUB_ACTIONS HOME="$scratch/home" TMPDIR="$scratch/tmp" PATH="$scratch/tools:$PATH" "$@"
}

# A copy of everything, where that user can reach it.
mkdir "$scratch"/{home,tmp,tools,flaws}
(cd "$root/tests/interop" && go build -o "$built/" ./flawed-driver)
cp -r "$root"/tests/interop/{go.mod,go.sum,driver} "$scratch"
cp "$fauxlet" "$scratch/tools/fauxlet"
cp "$(command -v helm)" "$built/flawed-driver" "$scratch/tools"
chmod -R a+rX "$scratch"
((EUID != 0)) || chown -R 65534:65534 "$scratch"
cd "$scratch/driver"

# Exit code 1 is not enough: a check that could not be made has it too, but names no rule.
find_flaw() { # CHECK
  local scenario=scenarios/$1.yaml code=0
  {
    cat scenarios/install.yaml
    [[ $1 != nri-* ]] || echo '    args: [--set, nri=true]'
    echo "programs: {'example.com/widget-driver:*': {exec: ../../tools/flawed-driver, env: {FLAW: $1}}}"
  } >"$scenario"
  as_user fauxlet check-driver "$scenario" --driver widget.example.com --filter "^$1\$" \
    --upgrade-from 'example.com/widget-driver:*=bin/driver' >"../flaws/$1" 2>&1 || code=$?
  ((code == 1)) && grep -q '^ *rule: ' "../flaws/$1" && touch "../flaws/$1.found"
}

checks=$("$fauxlet" check-driver --list | grep -v '^ ' | sort)
diff <(echo "$checks") <(../tools/flawed-driver --list | sort) || fail "each check needs a flaw of its name"
for check in $checks; do
  grep -qF "| \`$check\` |" "$root/docs/drivers.md" || fail "docs/drivers.md lacks the check $check"
done

echo "== the guide"
# shellcheck disable=SC2016 # the backquotes are Markdown
while read -r -u 3 command; do
  echo "\$ $command"
  # Go keeps this user's caches.
  if [[ $command == "go "* ]]; then bash -c "$command"; else as_user bash -c "$command"; fi | tee -a "$scratch/guide"
done 3< <(sed -n '/^```shell$/,/^```$/{/^```/!p}' "$root/docs/drivers.md" | sed -e ':a' -e '/\\$/{N;s/\\\n *//;ba}')
# The widget driver has neither mounts nor an NRI plugin, which skips four checks.
grep -qx "$(($(wc -l <<<"$checks") - 4)) passed, 0 failed, 4 skipped" "$scratch/guide" ||
  fail "the widget driver must pass every check that applies"
grep -qE 'driver/widget\s+coverage: [5-9][0-9]\.' "$scratch/guide" || fail "GOCOVERDIR gave too little coverage"
grep -q '<testcase .*name="one-claim-per-device"' junit.xml || fail "junit.xml lacks a check"

echo "== flaws"
mapfile -t names <<<"$checks"
lanes=$(nproc)
for ((lane = 0; lane < lanes; lane++)); do
  for ((i = lane; i < ${#names[@]}; i += lanes)); do find_flaw "${names[i]}" || true; done &
done
wait
missed=()
for check in $checks; do
  if [[ -e ../flaws/$check.found ]]; then
    sed -nE "2s/^ *[^ ]+ /found $check: /p" "../flaws/$check"
  else
    cat "../flaws/$check"
    missed+=("$check")
  fi
done
((${#missed[@]} == 0)) || fail "these checks missed their flaws: ${missed[*]}"
[[ -z $(ls -A "$scratch/tmp") ]] || fail "the runs left files behind: $(ls -A "$scratch/tmp")"
echo "The widget driver passes all checks, and each of them finds its flaw."
