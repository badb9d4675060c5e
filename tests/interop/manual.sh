#!/usr/bin/env bash
# Runs the commands of the manual, a page in a folder of its own, on a few scenarios and with few seeds.
#
# An `sh` block must succeed. A `console` block must also print the lines that it shows. A `shell` block is left out:
# it needs the reader's own files or cluster, or another test runs it.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: manual.sh FAUXLET}")
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$(dirname "$fauxlet"):$PATH
unset KUBECONFIG GITHUB_ACTIONS

fail() {
  echo "manual.sh: $1" >&2
  exit 1
}

# Writes each block of a page to NN.sh, and what it shows to NN.shown.
split_blocks() { # PAGE
  awk '/^```/ { kind = kind == "" && $0 != "```" ? substr($0, 4) : ""; name = sprintf("%04d", NR); next }
    { sub(/--seeds [0-9]+/, "--seeds 2") }
    kind == "sh" { print >name ".sh" }
    kind == "console" { if (sub(/^\$ /, "")) print $0 " || (($? == 1))" >name ".sh"; else if (NF) print >name ".shown" }' "$1"
}
without_times() { sed -E 's/ in [0-9.]+ m?s\)/)/' "$1"; }

for page in "$root"/README.md "$root"/docs/*.md "$root"/docs/systems/*.md; do
  cd "$(mktemp -d -p "$scratch")"
  mkdir -p scenarios/{bugs,cpu-driver}
  cp -r "$root/scenarios/basics" scenarios
  cp -r "$root"/scenarios/bugs/reboot-* scenarios/bugs
  cp -r "$root"/scenarios/cpu-driver/{manifests,individual*,answers-to-*} scenarios/cpu-driver
  ln -s "$root/docs" "$root/tests" .
  ln -s "$(dirname "$fauxlet")" build
  split_blocks "$page"
  for block in [0-9]*.sh; do
    [[ -e $block ]] || continue
    place=${page#"$root"/}:$((10#${block%.sh}))
    timeout 600 bash -e -o pipefail "$block" >output 2>&1 </dev/null || fail "$place: $(tail output)"
    [[ -e ${block%.sh}.shown ]] || continue
    if missing=$(grep -vxFf <(without_times output) <(without_times "${block%.sh}.shown")); then
      fail "$place shows what is not printed:"$'\n'"$missing"
    fi
  done
done

# The reference names every command and option.
for command in $(fauxlet --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p'); do
  section=$(sed -n "/^## $command\$/,/^## /p" "$root/docs/commands.md")
  [[ $section ]] || fail "docs/commands.md lacks $command"
  for option in $(fauxlet "$command" --help | grep -oP '^  (-\w,)?\K--[\w-]+' | grep -vx -- --help); do
    grep -qwF -- "$option" <<<"$section" || fail "docs/commands.md lacks $option of $command"
  done
done
