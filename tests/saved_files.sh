#!/usr/bin/env bash
# A scenario, its manifests and a dump give the same result however an editor, a shell or Helm saved them.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: saved_files.sh FAUXLET}")
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

clean() { cat; }
crlf() { sed 's/$/\r/'; }
bom() { printf '\xef\xbb\xbf' && cat; }
utf16le() { crlf | bom | iconv -f UTF-8 -t UTF-16LE; }
utf16be() { bom | iconv -f UTF-8 -t UTF-16BE; }
no_last_newline() { printf %s "$(cat)"; }
empty_documents() { printf -- '---\n---\n# nothing\n---\n' && cat && printf -- '...\n---\n'; }
helm_comments() { { echo ---; cat; } | sed 's|^---$|---\n# Source: chart/templates/empty.yaml\n---\n# Source: chart/templates/a.yaml|'; }
trailing_blanks() { sed '/[]}]$/s/$/ \t/'; }

# Prints what fauxlet makes of the three files, once each has gone through a filter.
result() { # FILTER
  local folder="$scratch/$1/My Scenarios (copy)"
  mkdir -p "$folder/manifests"
  cd "$folder"
  "$1" <"$root/scenarios/basics/one-gpu.yaml" >one-gpu.yaml
  "$1" <"$root/scenarios/basics/manifests/trainer.yaml" >manifests/trainer.yaml
  "$1" <"$root/docs/explain-dump.yaml" >'the dump.txt'
  "$fauxlet" run "$folder" --trace trace >/dev/null
  tail -n +2 trace
  "$fauxlet" explain -f 'the dump.txt' || (($? == 1))
}

result clean >"$scratch/expected"
grep -q container-created "$scratch/expected"
for filter in crlf bom utf16le utf16be no_last_newline empty_documents helm_comments trailing_blanks; do
  result $filter >"$scratch/found"
  diff "$scratch/expected" "$scratch/found" >"$scratch/difference" || { echo "$filter:"; head "$scratch/difference"; exit 1; }
done

# The scenario is on standard input; `FILTER` saves it.
says() { # TEXT FILTER
  "$2" >"$scratch/case.yaml"
  "$fauxlet" run "$scratch/case.yaml" >"$scratch/found" 2>&1 || true
  grep -qF -- "$1" "$scratch/found" || { echo "$2: expected '$1', and got:"; cat "$scratch/found"; exit 1; }
}
for filter in clean crlf bom utf16le utf16be; do
  printf 'apiVersion: fauxlet/v1\nkind: Scenario\nsteps:\n\t- wait: 1s\n' | says '4:1: error: a tab is used for indentation' $filter
  printf 'apiVersion: fauxlet/v1\nkind: Scenario\nsteps: []\nsteps: []\n' | says '4:1: error: the key "steps" is given twice' $filter
  says '1 passed' $filter <<'JSON'
{
	"apiVersion": "fauxlet\/v1", "kind": "Scenario", "name": "\ud83d\ude80",
	"steps": [{"expect": {"object": {"kind": "Node"}}, "count": 1}]
}
JSON
  says '1 passed' $filter <<'YAML'
apiVersion: fauxlet/v1
kind: Scenario
cluster:
  nodes:
    - &small {name: a, maxPods: 0o10, cpus: 0x10}
    - {<<: *small, name: b, maxPods: 1_000}
    - {<<: *small, name: c, maxPods: 010}
drivers: [{name: gpu.example.com, devices: 1, running: off}]
steps:
  - {expect: {object: {kind: Node, status: {capacity: {pods: "8", cpu: "16"}}}}, count: 2}
  - {expect: {object: {kind: ResourceSlice}}, count: 0}
YAML
done
