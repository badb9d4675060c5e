#!/usr/bin/env bash
# Tests outside programs: the scenarios beside this script, then what no scenario can say of its own run.
# As root, it also plays them as the user nobody.
set -euo pipefail
fauxlet=$(realpath "${1:?usage: programs.sh FAUXLET}")
"$(dirname "$0")/../support/needs_sandbox.sh"
# The scenarios dial the addresses of pods, which must not lead to another machine even if fauxlet is broken.
[[ ${ONLY_LOOPBACK:-} ]] || ONLY_LOOPBACK=1 exec bwrap --unshare-net --dev-bind / / "$0" "$@"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")" "$scratch/scenarios"
cd "$scratch"
mkdir tmp
export TMPDIR=$scratch/tmp ONLY_OUTSIDE=leaked

fail() {
  echo "$1" >&2
  cat out >&2
  exit 1
}

check() { # CODE TEXT COMMAND...
  local code=0
  "${@:3}" >out 2>&1 || code=$?
  if [[ $code != "$1" ]] || ! grep -qF -- "$2" out; then fail "${*:3}: expected exit $1 and '$2'; got exit $code"; fi
}

eventually() { # COMMAND...
  for _ in {1..1200}; do
    "$@" && return
    sleep 0.05
  done
  fail "never came true: $*"
}

# Writes one.yaml, in which a pod runs the command, and which ends with the step.
scenario() { # COMMAND STEP
  cat >one.yaml <<END
apiVersion: fauxlet/v1
kind: Scenario
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: p}
      spec: {containers: [{name: main, image: app, command: [bash, -c, "$1"]}]}
  - $2
END
}

if ((EUID == 0)); then
  cp "$fauxlet" fauxlet
  chmod -R a+rX .
  chmod 1777 tmp
  check 0 ' 0 failed' setpriv --reuid 65534 --regid 65534 --clear-groups \
    env GCOV_PREFIX="$scratch/tmp/counters" ./fauxlet run scenarios -j 6
  rm -rf tmp/counters
  check 0 '1 passed' "$fauxlet" run scenarios/container.yaml
else
  check 0 ' 0 failed' "$fauxlet" run scenarios -j 6
fi

# Its pauses are longer than the silence that counts as rest on that clock.
check 0 '1 passed' "$fauxlet" run scenarios/endless-loop.yaml --clock wall

scenario 'echo noise; echo panic: no config; seq 100; exit 2' \
  $'expect: {container: {restarts: {$not: 0}}}\n  - {expect: {container: {name: absent}}, within: 1ms}'
check 1 'container main of pod/default/p on n1 exited with code 2' "$fauxlet" run one.yaml --program app=host
grep -q 'panic: no config' out || fail "the failure does not show the panic"
check 1 'Install the package bubblewrap' env PATH=/nowhere "$fauxlet" run one.yaml --program app=host
check 1 'Enable unprivileged user namespaces' \
  bwrap --unshare-user --disable-userns --dev-bind / / "$fauxlet" run one.yaml --program app=host

scenario : 'expect: {container: {exitCode: 0}}'
sed -i 's|\[bash, .*"\]|[/usr/bin/grete]|; s|spec: {|&restartPolicy: Never, |' one.yaml
check 1 'runs grete, but the image app has only greet' "$fauxlet" run one.yaml --program app=scenarios/tools/greet

mkdir foreign empty
cp /bin/true foreign/app
printf '\377' | dd of=foreign/app bs=1 seek=18 conv=notrunc status=none
check 2 'foreign/app is built for another system' "$fauxlet" run one.yaml --program app=foreign/app
check 2 'foreign/app is built for another system' "$fauxlet" run one.yaml --program app=foreign
check 2 'there is no executable in the folder' "$fauxlet" run one.yaml --program app=empty
check 2 'one.yaml is not executable' "$fauxlet" run one.yaml --program app=one.yaml
check 2 'absent: no such file' "$fauxlet" run one.yaml --program app=absent
check 2 'takes IMAGE=PATH' "$fauxlet" run one.yaml --program app

# Go writes its counters when a program exits by itself.
# shellcheck disable=SC2016
scenario 'trap \"touch $GOCOVERDIR/counters; exit\" TERM; echo up; sleep 1000 & wait' 'expect: {container: {log: "up\n"}}'
check 0 '1 passed' env GOCOVERDIR=covered "$fauxlet" run one.yaml --program app=host
[[ -e covered/counters ]] || fail "the program was not stopped in time to write its counters"

marker=$((RANDOM + 100000)).$$
sleeps() { pgrep -fx "sleep $marker" >/dev/null; }
nothing_is_left() { ! sleeps && [[ -z $(ls -A tmp) ]]; }
eventually nothing_is_left
scenario "setsid sleep $marker & while sleep 1; do :; done" 'wait: 24h'
for ending in {virtual,wall}/{INT,TERM,KILL}; do
  clock=${ending%/*} signal=${ending#*/}
  env --default-signal=INT "$fauxlet" run one.yaml --program app=host --clock "$clock" >out 2>&1 &
  eventually sleeps
  kill -s "$signal" $!
  wait $! 2>/dev/null && fail "exit 0 after SIG$signal"
  eventually nothing_is_left
done
