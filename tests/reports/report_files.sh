#!/usr/bin/env bash
# Tests the report options and `fauxlet report` from outside: report_files.sh FAUXLET
# shellcheck source=/dev/null
source "$(dirname "$0")/fixture.sh"

ends_with() { [[ $(tail -n 1 out) == "$1" ]] || fail "the last line is '$(tail -n 1 out)', not '$1'"; }
timeless() { jq -S 'del(.. | .wallSeconds?)' "$1"; }

# Every format is well-formed whatever the text, and `report` writes the same of the JSON.
exits 1 fauxlet run scenarios failing --json all.json --junit all.xml --html all.html --coverage probes.json
ends_with '2 passed, 1 failed'
has err 'probes were never reached'
[[ $(xmllint --xpath 'string(//testcase[failure]/@name)' all.xml) == '</script><img id=injected src=x>' ]] || fail "all.xml"
exits 0 jq -e '.neverReached > 0 and any(.probes[]; .count > 0 and (.scenarios | length > 0))' probes.json
exits 1 fauxlet report all.json --json again.json --junit again.xml --html again.html --coverage again-probes.json
ends_with '2 passed, 1 failed'
for kind in json xml html; do cmp "all.$kind" "again.$kind"; done
cmp probes.json again-probes.json

# Shards, in any order and merged in stages, give the unsharded report.
for seeds in 1 27; do
  exits 1 fauxlet run scenarios failing --seeds $seeds --json whole.json
  for shard in 1 2 3 4; do fauxlet run scenarios failing --seeds $seeds --shard $shard/4 --json $shard.json >out || true; done
  fauxlet report 4.json 1.json --json half.json >out || true
  has out 'results of shards 1, 4 of 4'
  exits 1 fauxlet report 3.json half.json 2.json --json merged.json
  diff <(timeless whole.json) <(timeless merged.json)
done
for shard in 1 2; do exits 0 fauxlet run scenarios --shard $shard/2 --json passing-$shard.json; done
exits 0 fauxlet report passing-{1,2}.json
exits 1 fauxlet report passing-1.json
has out 'shards are missing'
exits 0 fauxlet report passing-1.json --partial
exits 2 fauxlet report 1.json half.json
has err 'shard 1/4 is in two'
exits 2 fauxlet report probes.json
has err 'probes.json: error: the format is'
head -c 100 all.json >cut.json
exits 2 fauxlet report cut.json
has err 'cut.json: error: this is no report'

# Only annotations look like commands to GitHub.
exits 1 env GITHUB_ACTIONS=true fauxlet run failing
ends_with '0 passed, 1 failed'
[[ $(grep -ac '^ *::' out) == 1 ]] || fail "expected one command in: $(cat out)"
has out ',line=9,'
exits 1 env GITHUB_ACTIONS=true fauxlet run failing --no-github
lacks out '::error file='
exits 1 fauxlet report all.json --github
has out '::error file='

# What cannot be written is refused before anything runs, and nothing is touched.
cp all.json kept.json
for path in absent/report scenarios kept.json/report '' ./kept.json; do
  exits 2 fauxlet run scenarios --json kept.json --junit "$path"
  [[ ! -s out && $(<kept.json) == "$(<all.json)" ]] || fail "--junit '$path' was not refused at once"
done

# A file is replaced whole, behind its link; anything else is simply written.
ln kept.json reader.json
ln -s kept.json link.json
mkfifo pipe
timeout 60 cat pipe >piped.html &
exits 0 fauxlet run scenarios --json link.json --junit /dev/stdout --html pipe --coverage /dev/null
wait
[[ -L link.json && -p pipe && $(<reader.json) == "$(<all.json)" ]] || fail "a file was not replaced as it should be"
has kept.json '"failed":0'
has piped.html '</html>'
has out '<testsuites'
has out 'ok   one-gpu'
ends_with '2 passed, 0 failed'
[[ -z $(find . -name '.fauxlet-*') ]] || fail "a temporary file was left"

# One file that fails does not cost the others.
exits 2 fauxlet report all.json --json /dev/full --junit survivor.xml
has err 'no space left on device'
cmp all.xml survivor.xml

# Ctrl-C leaves the results so far.
fauxlet run scenarios --seeds 100000000 --json stopped.json >out &
sweep=$!
# It heeds signals by the time it has a worker.
until grep -qsx "PPid:.$sweep" /proc/[0-9]*/status; do kill -0 $sweep; sleep 0.05; done
kill -INT $sweep
exits 130 wait $sweep
exits 1 fauxlet report stopped.json
has out interrupted
