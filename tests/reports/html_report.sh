#!/usr/bin/env bash
# Opens the HTML report in headless Chromium: html_report.sh FAUXLET
browser=$(command -v "${CHROMIUM:-chromium}") || { echo "skipped: there is no chromium; CHROMIUM may name it"; exit 77; }
# shellcheck source=/dev/null
source "$(dirname "$0")/fixture.sh"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
  --disable-sync --user-data-dir="$PWD/profile" --enable-logging=stderr)
((EUID != 0)) || flags+=(--no-sandbox)

# Leaves in the file `page` what the script made, without the script and its data.
show() { # FRAGMENT
  exits 0 timeout 120 "$browser" "${flags[@]}" --dump-dom "file://$PWD/report.html#$1"
  lacks err ':CONSOLE'
  sed -n '/<title>/p; /<body>/,/<script id="report"/p' out | sed '/<script id="report"/d' >page
}

exits 1 fauxlet run scenarios failing --html report.html

# The failure comes first, and its text has stayed text.
show ''
has page '<title>2 passed, 1 failed'
has page '<h2>&lt;/script&gt;&lt;img id=injected src=x&gt;</h2>'
has page "&lt;!--&lt;script&gt;document.title='taken'"
lacks page '<img id="injected"'
has page '<table class="comparison">'
has page '<g class="step failed">'
has page 'class="mark kind-fault'
has page '<li class="failed">'
has page 'Never reached'

# A pod that was deleted keeps its chain.
show 'q=one-gpu&hide=event'
has page '<h2>one-gpu</h2>'
lacks page 'title="failing-driver'
has page 'deleted at'
has page '<p>gpu.example.com/device=dev-0</p>'
has page 'class="mark kind-container'
lacks page 'class="mark kind-event'

show 'status=passed&scenario=1&moments=firmware'
has page '<h2>failing-driver-holds'
has page 'title="one-gpu"'
lacks page 'injected'
has page '<rect class="wait"'
has page 'failed: firmware too old'
lacks page 'created Pod'

show 'view=probes&probe=no/such-probe'
has page '<main id="probes-view">'
has page 'No scenario matches'
