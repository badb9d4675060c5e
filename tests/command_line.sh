#!/usr/bin/env bash
# Tests the program from outside: exit codes, output streams, and traces across processes.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: command_line.sh FAUXLET}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/../scenarios/basics" "$scratch"
cd "$scratch/basics"

check() { # CODE STREAM TEXT ARGUMENT...
  local code=0
  "$fauxlet" "${@:4}" >"$scratch/out" 2>"$scratch/err" || code=$?
  [[ $code == "$1" ]] && grep -qF -- "$3" "$scratch/$2" && return
  echo "fauxlet ${*:4}: expected exit $1 and '$3' in std$2; got exit $code and:" >&2
  cat "$scratch/out" "$scratch/err" >&2
  exit 1
}

check 0 out '1 passed, 0 failed' run . --filter one-gpu
check 0 out 'fauxlet 0.' --version
check 2 err 'subcommand is required'
check 2 err 'unknown command "rnu"; did you mean "run"?' rnu .
check 2 err 'absent.yaml: error: cannot be read' run absent.yaml
check 2 err 'leaves no scenario' run . --filter nothing
check 2 err 'cannot be written' run one-gpu.yaml --trace /no/such/folder/trace

for wrong in 's/\[trainer\]/[other]/' 's/dev-0/dev-1/' '/main/s/running/waiting/' '/logger/s/running/terminated/' \
  's/cdiDevices: \[\]/cdiDevices: [x]/' 's/count: 1/count: 0/' 's/count: 1/count: 2/'; do
  sed "$wrong" one-gpu.yaml >wrong.yaml
  check 1 out '0 passed, 1 failed' run wrong.yaml
done
sed 's/reservedFor/reserved/' one-gpu.yaml >wrong.yaml
check 2 err 'wrong.yaml:8:33: error: unknown key "reserved"; did you mean "reservedFor"?' run .
[[ ! -s $scratch/out ]] || { echo "a scenario ran although another file is faulty" >&2; exit 1; }
rm wrong.yaml

check 0 out ' 0 failed' run . --seed 7 --trace "$scratch/first"
check 0 out ' 0 failed' run . --seed 7 --trace "$scratch/second"
grep -q '"type":"container-created"' "$scratch/first"
cmp "$scratch/first" "$scratch/second"

cat >cpus.yaml <<'END'
{apiVersion: fauxlet/v1, kind: Scenario, steps: [{install: cpu-driver, args: [--cpu-device-mode=individual]}]}
END
check 0 out 'A reboot empties /var/run/cdi' check-driver --list --filter reboot
check 0 out '3 passed, 0 failed, 1 skipped' check-driver cpus.yaml --driver dra.cpu --filter '^registers$|reboot' \
  --skip names --junit "$scratch/checks.xml" --json "$scratch/checks.json" --trace "$scratch/checks"
grep -q 'name="reboot-restores-cdi-specs"' "$scratch/checks.xml"
grep -q '"scenario":"registers"' "$scratch/checks"
check 0 out '3 passed, 0 failed, 1 skipped' report "$scratch/checks.json"
check 1 out 'skip runs-a-pod: the driver did not come up' check-driver cpus.yaml --driver dra.gpu -j 0
check 1 out "--driver dra.gpu --patience 5s --filter '^registers\$'" check-driver cpus.yaml --driver dra.gpu --patience 5s
check 1 out 'every check was skipped' check-driver cpus.yaml --driver dra.cpu --filter upgrades
sed 's/steps: \[/&{apply: {apiVersion: networking.k8s.io\/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {}}}, /' cpus.yaml >noted.yaml
check 0 out '4 passed' check-driver noted.yaml --driver dra.cpu --filter '^registers$|reboot'
[[ $(grep -c 'note: no-effect' "$scratch/out") == 1 ]] || { echo "the checks must tell a note once" >&2; exit 1; }
check 2 err '--parameters takes a map' check-driver cpus.yaml --driver dra.cpu --parameters fast
check 2 err 'which no --program or entry' check-driver cpus.yaml --driver dra.cpu --upgrade-from driver=/bin/sh
check 2 err 'its name as --driver' check-driver cpus.yaml
check 2 err 'check-driver takes one' check-driver . --driver dra.cpu
check 2 err '--skip matches no check' check-driver cpus.yaml --driver dra.cpu --skip nothing-at-all
check 2 err '--patience takes a duration' check-driver cpus.yaml --driver dra.cpu --patience soon

mkdir "$scratch/new project" && cd "$scratch/new project"
check 0 out 'fauxlet run scenarios/first.yaml' init
check 2 err 'is there already' init
check 0 out '1 passed, 0 failed' run . --strict --seeds 5
check 0 out 'gpu.example.com/device=dev-' explain pod/trainer --scenario scenarios/first.yaml
check 0 out 'json-schema.org' schema
cmp "$scratch/out" scenarios/fauxlet.schema.json
sed -i '/resources: {claims/d' scenarios/first.yaml
check 1 out claim-not-named run .

check 2 err 'not in {bash,fish,zsh}' completion csh
check 0 out "__fish_seen_subcommand_from run' -l seeds -r" completion fish
check 0 out "'*--strict[" completion zsh
# shellcheck disable=SC1090 # it is made here
source <("$fauxlet" completion bash)
offers() { COMP_WORDS=(fauxlet "$@") COMP_CWORD=$#; _fauxlet; echo "${COMPREPLY[*]}"; }
[[ $(offers exp) == explain && $(offers run --se) == '--seed --seeds' ]] || { echo "bash completes wrongly" >&2; exit 1; }
