#!/bin/sh
# Checks the crate as a user gets it: a new crate adds it from a git URL and runs the example against the library
# installed under PREFIX. The repository is made afresh, so that it holds the work tree rather than the last commit.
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
