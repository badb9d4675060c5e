#!/usr/bin/env bash
# Tries each case in explain-cases: a script, or a file with a "# check:" line in which $F stands for the file.
# shellcheck disable=SC2317  # The cases call the functions.
set -uo pipefail

if [[ $# != 1 ]]; then
  echo "usage: $0 FAUXLET" >&2
  exit 2
fi
program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/explain-cases/." "$work"
cd "$work" || exit 2

fauxlet() { "$program" "$@"; }
# says PATTERN ARGUMENT...: fauxlet prints something that matches.
says() {
  fauxlet "${@:2}" >said 2>&1
  code=$?
  grep -qiE -- "$1" said
}
# The same, and fauxlet has found a pod that is not well.
fails() { says "$@" && ((code == 1)); }
export program
export -f fauxlet says fails

wrong=0
for F in *.yaml *.sh; do
  [[ $F == *.sh ]] && check="bash $F" || check=$(sed -n 's/^# check: //p' "$F")
  : >said
  F=$F bash -c "${check:-false}" && continue
  wrong=1
  echo "FAIL $F"
  cat said
done
exit $wrong
