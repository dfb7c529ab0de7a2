#!/bin/sh
# Checks the crate as a user gets it: a new crate adds it from a git URL and runs the example against the library
# installed under PREFIX. The repository is made afresh, so that it holds the work tree rather than the last commit.
# Then checks how the build script answers other surroundings, short of compiling the library.
set -eu

prefix=$(realpath "${1:?usage: check_consumer.sh PREFIX}")
crate=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

module=$(find "$prefix" -name nkernels.pc -print -quit)
PKG_CONFIG_PATH=$(dirname "${module:?there is no nkernels.pc under $prefix}")
export PKG_CONFIG_PATH
LD_LIBRARY_PATH=$(pkg-config --variable=libdir nkernels)${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# Cargo's clone of the repository goes into its home, so that is temporary too.
export LD_LIBRARY_PATH CARGO_HOME="$work/cargo" CARGO_TARGET_DIR="$work/target"

mkdir -p "$work/nkernels/abi/rust"
tar -C "$crate" --exclude=./target -cf - . | tar -C "$work/nkernels/abi/rust" -xf -
cd "$work/nkernels"
git -c init.defaultBranch=main init --quiet
git add .
git -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit --quiet -m "Copy the crate"

cargo new --quiet --vcs none "$work/consumer"
cd "$work/consumer"
cargo add --quiet --git "file://$work/nkernels" nkernels
cp "$crate/../../docs/examples/first_search.rs" src/main.rs
cargo run --quiet

# refused MESSAGE COMMAND...: the command must fail, and say why.
refused() {
    message=$1
    shift
    ! "$@" >"$work/log" 2>&1 && grep -qF "$message" "$work/log" && return
    printf '%s\n' "check_consumer.sh: '$*' must fail with '$message', but printed:" "$(cat "$work/log")" >&2
    exit 1
}

mkdir "$work/later" "$work/earlier" "$work/bin"
sed 's/^Version:.*/Version: 2.0.0/' "$module" >"$work/later/nkernels.pc"
sed 's/^Version:.*/Version: 0.9.0/' "$module" >"$work/earlier/nkernels.pc"
refused 'found 2.0.0' env PKG_CONFIG_PATH="$work/later" cargo build
refused '0.9.0' env PKG_CONFIG_PATH="$work/earlier" cargo build
refused 'cannot run "absent"' env PKG_CONFIG=absent cargo build
DOCS_RS=1 PKG_CONFIG=absent cargo doc --quiet --no-deps --package nkernels

vendored=--features=nkernels/vendored
refused 'needs the whole repository' cargo build "$vendored"
refused 'cannot cross-build' cargo build "$vendored" --target i686-unknown-linux-gnu

# This PATH has what Rust needs to link the build script, and no Meson.
ln -s "$(command -v cargo)" "$(command -v rustc)" "$(command -v pkg-config)" "$work/bin"
printf '#!/bin/sh\nPATH="%s" exec cc "$@"\n' "$PATH" >"$work/bin/cc"
chmod +x "$work/bin/cc"
refused 'cannot run "meson"' env PATH="$work/bin" cargo build --manifest-path "$crate/Cargo.toml" --features vendored
