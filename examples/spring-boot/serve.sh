#!/usr/bin/env bash
# Starts a service, sends it requests on loopback, stops it, and prints how long start and requests took.
#
#   serve.sh TRAFFIC REQUESTS JAVA ARGS...
#
# load.sh has the kinds of traffic.
set -euo pipefail

traffic=$1 requests=$2
shift 2
log=$(mktemp)
trap 'kill "$service" 2>/dev/null || true; rm -f "$log"' EXIT
now() { echo "${EPOCHREALTIME/[.,]/}"; }

launched=$(now)
"$@" >"$log" 2>&1 &
service=$!
until [[ $(<"$log") =~ (started on port |Running: http://[^:]*:|Listening on: http://[^:]*:)([0-9]+) ]]; do
  kill -0 "$service" 2>/dev/null && ((SECONDS < 300)) || { cat "$log" >&2; exit 1; }
  sleep 0.02
done
started=$(now)
"$(dirname "$0")/load.sh" "$traffic" "$requests" "${BASH_REMATCH[2]}"
served=$(now)

# A training run writes its cache as it exits.
kill "$service"
wait "$service" || (($? == 143)) || { cat "$log" >&2; exit 1; }
echo "started in $(((started - launched) / 1000)) ms, served $requests requests in $(((served - started) / 1000)) ms"
