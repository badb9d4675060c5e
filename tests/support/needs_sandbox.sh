#!/usr/bin/env bash
# Exits with CTest's code for a skipped test on a machine that cannot run outside programs.
bwrap --unshare-user --unshare-net --unshare-pid --ro-bind / / --proc /proc true && exit
echo "skipped: outside programs need bubblewrap and user namespaces"
exit 77
