#!/usr/bin/env bash
# Starts a service, sends it requests on loopback, stops it, and prints how long start and requests took.
#
#   serve.sh health|shopping|everything|PATH REQUESTS JAVA ARGS...
#
# A path, such as /orders, takes turns with health checks.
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

# One curl sends them all, over one connection.
awk -v base="http://127.0.0.1:${BASH_REMATCH[2]}" -v requests="$requests" -v traffic="$traffic" 'BEGIN {
  for (i = 0; i < requests; i++) {
    print (i ? "next\n" : "") "fail\nnoproxy = *"
    if (traffic == "health") path = "/health"
    else if (substr(traffic, 1, 1) == "/") path = i % 2 ? traffic : "/health"
    else if (traffic == "everything" && i % 10 == 9) path = "/reports/categories"
    else if (i % 4 == 0) path = "/products?category=" i % 50
    else if (i % 4 != 2) path = "/products/" 1 + i * 7 % 1000
    else path = "/orders"
    if (path == "/orders") {
      printf "json = {\"customer\":\"c%d\",\"lines\":[{\"product\":%d,\"quantity\":2},{\"product\":7,\"quantity\":1}]}\n", i % 97, 1 + i % 1000
    }
    print "url = " base path
  }
}' | { ((requests == 0)) || curl --silent --show-error --fail-early --config - >/dev/null; }
served=$(now)

# A training run writes its cache as it exits.
kill "$service"
wait "$service" || (($? == 143)) || { cat "$log" >&2; exit 1; }
echo "started in $(((started - launched) / 1000)) ms, served $requests requests in $(((served - started) / 1000)) ms"
