# shellcheck shell=bash
# Installs the tools of the scripts in this folder, and puts them on the path.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/aotscope/dist

install_from_conda() {
  local folder=$tools/$1
  shift
  [ -e "$folder/installed" ] || { micromamba create -q -y -p "$folder" -c conda-forge "$@" && touch "$folder/installed"; }
  PATH=$folder/bin:$PATH
}

install_rust() {
  install_from_conda rust-1.96 --no-deps {rust,rust-src,rust-std-x86_64-unknown-linux-gnu,rust-std-wasm32-unknown-unknown}=1.96.0
}

# Zig links for every system, and Rust's library is built from its source, so one machine can build for all.
install_cross_tools() {
  install_rust
  if [ ! -x "$tools/python/bin/cargo-zigbuild" ]; then
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q cargo-zigbuild==0.24.1 ziglang==0.17.1
  fi
  PATH=$tools/python/bin:$PATH
  export RUSTC_BOOTSTRAP=1
  unset RUSTFLAGS
  # The builder's home is of no use in a message. Zig brings the C library's start files, and macOS has none.
  local target flags="--remap-path-prefix=$HOME=~"
  for target in {X86_64,AARCH64}_UNKNOWN_LINUX_MUSL X86_64_PC_WINDOWS_GNU; do
    export "CARGO_TARGET_${target}_RUSTFLAGS=-C link-self-contained=no $flags"
  done
  export "CARGO_TARGET_"{X86_64,AARCH64}"_APPLE_DARWIN_RUSTFLAGS=$flags"
}
