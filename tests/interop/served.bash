# shellcheck shell=bash
# For scripts that try a client against `fauxlet serve`.

# serve FAUXLET [SCENARIO]: starts the calling script again, with a served cluster and in a home of its own.
serve() {
  [[ -z ${SERVED:-} ]] || return 0
  local home status=0
  home=$(mktemp -d)
  SERVED=yes HOME=$home XDG_CACHE_HOME=$home XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home \
    timeout 900 "$1" serve "${@:2}" -- "$0" "$1" || status=$?
  rm -rf "$home"
  exit "$status"
}

fail() {
  printf 'FAIL: %s\n' "$@" >&2
  exit 1
}

# says PATTERN COMMAND...: it succeeds, warns of nothing, and prints a line that matches the extended expression.
says() {
  local said
  said=$("${@:2}" 2>&1) || fail "${*:2} failed" "$said"
  grep -qE -- "$1" <<<"$said" || fail "${*:2} did not say $1" "$said"
  if grep -qE '^([Ww]arning|[EW][0-9]{4} )' <<<"$said"; then fail "${*:2} warned" "$said"; fi
}

# refuses PATTERN COMMAND...
refuses() {
  local said
  if said=$("${@:2}" 2>&1); then fail "${*:2} succeeded" "$said"; fi
  grep -qE -- "$1" <<<"$said" || fail "${*:2} did not say $1" "$said"
}
