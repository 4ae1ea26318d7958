#!/usr/bin/env bash
# Compares `doctor` with each JDK on 120 drawn launches. Usage: benches/doctor.sh JAVA_HOME...
set -euo pipefail
cd "$(dirname "$0")/.."

seed=${AOTSCOPE_SEED:-1000}
status=0
for home in "$@"; do
  # Each JDK gets draws of its own.
  seed=$((seed + 1))
  AOTSCOPE_JDKS=$home AOTSCOPE_SEED=$seed AOTSCOPE_TRAININGS=${AOTSCOPE_TRAININGS:-10} \
    cargo test -q --test behaviour drawn_launches -- --ignored --nocapture || status=1
done
exit $status
