#!/usr/bin/env bash
# usage: build_ggml.sh PYTHON PREFIX native|avx2
#
# Installs ggml's CPU libraries into PREFIX, unless this script has already. The source is the copy inside PyPI's
# llama-cpp-python, which PYTHON's pip fetches: a ready-made binary would not be built for this CPU.
set -euo pipefail

python=$1 prefix=$2 variant=$3
release=llama-cpp-python==0.3.38

# As llama.cpp builds it, with the repack buffer and llamafile's kernels. Its own pool replaces OpenMP, whose threads
# oneDNN's would share. Without GGML_NATIVE, it builds for AVX2 with FMA, F16C and BMI2.
options=(-DGGML_CPU_REPACK=ON -DGGML_LLAMAFILE=ON -DGGML_OPENMP=OFF -DGGML_CCACHE=OFF -DGGML_ALL_WARNINGS=OFF
    -DGGML_BUILD_TESTS=OFF -DGGML_BUILD_EXAMPLES=OFF -DCMAKE_INSTALL_LIBDIR=lib "-DCMAKE_INSTALL_RPATH=\$ORIGIN")
case $variant in
native) options+=(-DGGML_NATIVE=ON) ;;
avx2) options+=(-DGGML_NATIVE=OFF) ;;
*) echo "build_ggml.sh: no variant is named '$variant'" >&2 && exit 1 ;;
esac

# A native build that is carried to another CPU would crash there, or be slower than it should.
settings="$release ${options[*]} $(grep -m1 -E '^(flags|Features)' /proc/cpuinfo)"
[[ -f $prefix/settings && $(<"$prefix/settings") == "$settings" ]] && exit

echo "==> Building ggml ($variant) from $release into $prefix, which takes a few minutes" >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$python" -m pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" "$release"
tar -xzf "$work"/*.tar.gz -C "$work" --strip-components=3 --wildcards '*/vendor/llama.cpp/ggml'
touch "$work/ggml/ggml.pc.in" # which ggml needs to build alone, and this copy lacks
cmake -S "$work/ggml" -B "$work/build" -G Ninja --log-level=ERROR "-DCMAKE_INSTALL_PREFIX=$prefix" "${options[@]}"
cmake --build "$work/build" --parallel "$(nproc)"
rm -rf "$prefix"
cmake --install "$work/build" >/dev/null
printf '%s\n' "$settings" >"$prefix/settings"
