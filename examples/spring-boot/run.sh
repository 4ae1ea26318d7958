#!/usr/bin/env bash
# Builds the service, trains it, gates the cache, checks its image, times it, runs production, and writes coverage and the report.
# Needs Linux, Maven, curl, and JAVA_HOME at a JDK 25 or later. AOTSCOPE names the binary; by default cargo builds it.
# RUNS is how often each variant is timed.
set -euo pipefail
cd "$(dirname "$0")"

java=${JAVA_HOME:?set JAVA_HOME to a JDK 25 or later}/bin/java
if [ -z "${AOTSCOPE:-}" ]; then
  cargo build --release --manifest-path ../../Cargo.toml
  AOTSCOPE=${CARGO_TARGET_DIR:-$PWD/../../target}/release/aotscope
fi
cache=target/app/shop.aot
# training.toml starts `java` by its name.
PATH=$JAVA_HOME/bin:$PATH
rm -f target/*.log*

echo "== Install the Maven plugin"
../../dist/build --host "$AOTSCOPE"

echo "== Build, train and check"
mvn --batch-mode --quiet verify

echo "== Will the image use it?"
./base.sh "$JAVA_HOME" target/base
mvn --batch-mode --quiet jib:buildTar -Djib.disableUpdateChecks
"$AOTSCOPE" doctor target/jib-image.tar

echo "== Is it faster with the cache?"
"$AOTSCOPE" measure $cache --runs "${RUNS:-5}" --ready 'started on port (\d+)' --load './load.sh shopping 400 $AOTSCOPE_READY' --rounds 12 \
  -o target/measure.html -- java -jar target/app/shop.jar | tee target/measure.txt

echo "== Production, where a tenth of the requests go to an endpoint that training left out"
./serve.sh everything 4000 "$java" -XX:AOTCache=$cache \
  -Xlog:class+load,jit+compilation=debug,jit+inlining=debug,nmethod+install,deoptimization=debug,training=debug:file=target/production.log:uptimenanos,tid,tags:filecount=0 -jar target/app/shop.jar
# Training's own log tells what the JVM left out from what never ran.
logs=()
for log in target/production.log target/training.log*; do logs+=(--log "$log"); done
"$AOTSCOPE" coverage $cache "${logs[@]}" --limit 8 | tee target/coverage.txt
"$AOTSCOPE" report $cache "${logs[@]}" -o target/report.html

echo "== The same from a flight recording, which needs no cache and no log"
./serve.sh everything 8000 "$java" -XX:StartFlightRecording:settings=profile,filename=target/production.jfr -jar target/app/shop.jar
"$AOTSCOPE" coverage $cache --jfr target/production.jfr --limit 8 | tee target/samples.txt

echo "== The same service as a nested jar"
./serve.sh shopping 500 "$java" -XX:AOTCacheOutput=target/nested.aot -jar target/shop.jar
"$AOTSCOPE" summary target/nested.aot --limit 3 | tee target/nested.txt

echo "== Open $PWD/target/report.html and measure.html"
