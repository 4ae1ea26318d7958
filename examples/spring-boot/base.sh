#!/usr/bin/env bash
# Fills a folder with what a base image would bring: a JDK at /opt/java, the libraries that it needs, and a shell.
# With it, an image can be built without a registry. It needs Linux.
#
#   base.sh JAVA_HOME FOLDER
set -euo pipefail

jdk=$(realpath "$1") root=$(realpath -m "$2")
rm -rf "$root"
mkdir -p "$root"/{opt/java,bin,lib,tmp}
(cd "$jdk" && find -L bin/java conf lib release -type f ! -name '*.jsa' ! -name src.zip -exec cp --parents -t "$root/opt/java" {} +)
cp /bin/sh "$root/bin/sh"

# With this variable, a program lists its libraries and exits. Some JDKs reach those beside them through `..`.
{
  LD_TRACE_LOADED_OBJECTS=1 /bin/sh
  LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD="$jdk/lib/server/libjvm.so" "$jdk/bin/java"
} | grep -o '/[^ ]*' | while read -r library; do
  if [[ $library != "$jdk"/* ]]; then
    install -D "$library" "$root$library"
  elif [[ $(realpath --no-symlinks "$library") != "$jdk"/* ]]; then
    cp "$library" "$root/lib"
  fi
done
