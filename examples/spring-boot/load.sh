#!/usr/bin/env bash
# Sends requests to a service on loopback.
#
#   load.sh health|shopping|everything|PATH REQUESTS PORT
#
# A path, such as /orders, takes turns with health checks.
set -euo pipefail
traffic=$1 requests=$2 port=$3

# One curl sends them all, over one connection.
awk -v base="http://127.0.0.1:$port" -v requests="$requests" -v traffic="$traffic" 'BEGIN {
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
