#!/usr/bin/env bash
# Runs the commands of docs/examples/, with fewer seeds: shard_examples.sh FAUXLET
# shellcheck source=/dev/null
source "$(dirname "$0")/fixture.sh"
examples=${root:?}/docs/examples

# Prints a workflow's commands, or a Job's script.
commands_of() { sed -nE 's/--seeds 1000/--seeds 1/; s/^ *(- run: )?((fauxlet|SHARD=).*)/\2/p' "$examples/$1"; }

exits 0 cmake -S "$examples/ctest" -B ctest -DSCENARIOS="$PWD/scenarios" -DSEEDS=1
exits 0 ctest --test-dir ctest -j 2
has ctest/junit.xml 'tests="2" failures="0"'

for shard in 1 2 3 4; do exits 0 env SHARD=$shard SHARDS=4 sh -c "$(commands_of github-actions.yaml | head -n 1)"; done
exits 0 sh -c "$(commands_of github-actions.yaml | tail -n 1)"
has out '2 passed, 0 failed'
lacks out 'results of shard'

# A failing scenario fails the merging Job, and not the shards'.
cp failing/* scenarios
mkdir volume
export REPORTS=volume
for index in 0 1 2 3; do exits 0 env JOB_COMPLETION_INDEX=$index sh -c "$(commands_of indexed-job.yaml)"; done
exits 1 sh -c "$(commands_of report-job.yaml)"
has out '2 passed, 1 failed'
lacks out 'results of shard'
