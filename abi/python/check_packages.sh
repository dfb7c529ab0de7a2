#!/usr/bin/env bash
# Installs the package as a user can, into a new environment outside the checkout, and uses it.
#
# usage: check_packages.sh sdist | git
#        check_packages.sh wheel FILE PYTHON_PREFIX COMPILER_PREFIX
#
# The first two take the committed state, and build only the portable path, which is enough to test the packaging.
# The last takes a wheel and the two environments with which `tools/dev wheel` made it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

fail() {
    printf 'check_packages.sh: %s\n' "$*" >&2
    exit 1
}

# use PYTHON_COMMAND...
use() {
    "$@" -m nkernels | grep '^path:'
    "$@" - <<'PYTHON'
import importlib.metadata
import os
import numpy as np
import nkernels as nk

files = [str(file) for file in importlib.metadata.files("nkernels")]
assert all(file.startswith(("nkernels/", "nkernels.libs", "nkernels-")) for file in files), files
assert {"nkernels/py.typed", "nkernels/_core.pyi", "nkernels/dask.py"} <= set(files), files
assert nk.__version__ == importlib.metadata.version("nkernels")

rows = np.arange(120, dtype=np.float32).reshape(40, 3)
nk.pack(rows, "bf16").save("rows.nk")
loaded = nk.load("rows.nk")
assert (nk.dots(rows, loaded, threads=2) == rows @ rows.T).all()
assert nk.search([22, 23, 24], loaded, k=2, metric="euclidean")[1].tolist() == [7, 8]
try:
    nk.dots(rows[:, :2], loaded)
except ValueError:
    print("works with NumPy", np.__version__, "on", os.confstr("CS_GNU_LIBC_VERSION"))
else:
    raise AssertionError("a C++ exception must reach Python")
PYTHON
}

build_and_use() {
    python3 -m venv user
    user/bin/pip install --quiet --no-cache-dir --config-settings=setup-args=-Disa=portable "$1"
    use user/bin/python
}

check_sdist() {
    python3 -m venv tools
    tools/bin/pip install --quiet build
    git clone --quiet "$root" clone
    tools/bin/python -m build --sdist --outdir dist clone >build.log 2>&1 || fail "the build failed: $(<build.log)"
    build_and_use dist/*.tar.gz
}

check_git() { build_and_use "git+file://$root"; }

# expect TEXT COMMAND...: the command must print the text.
expect() {
    local printed
    printed=$("${@:2}")
    [[ $printed == *"$1"* ]] || fail "'${*:2}' must print '$1', but printed: $printed"
}

check_wheel() {
    local wheel=$1 python=$2 compiler=$3 machine tag site paths
    machine=$(uname -m)
    tag=manylinux_2_17_$machine
    [[ $wheel == *"$tag"* ]] || fail "the name of $wheel must hold $tag"
    expect "\"$tag\"" "$python/bin/auditwheel" show "$wheel"

    # PATH holds no compiler. NumPy is the oldest that is supported, where this Python has it.
    "$python/bin/python" -m venv user
    PATH=$work/user/bin pip install --quiet --no-cache-dir "$wheel" 'numpy==1.24.*; python_version < "3.12"'
    use env "PATH=$work/user/bin" python
    paths='portable avx2 avxvnni avx512 avx512vnni avx512bf16 amx'
    [[ $machine == x86_64 ]] || paths='portable neon neondot neonbf16'
    expect "$paths" user/bin/python -m nkernels

    site=$(user/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    expect nkernels.libs/libisal ldd "$site"/nkernels/_core*.so
    ! ldd "$site"/nkernels/_core*.so | grep -F "$compiler" || fail "the wheel must load nothing from the compiler's folder"
    local notices=("$site"/nkernels-*.dist-info/licenses/bundled)
    expect 'Intel Corporation' cat "${notices[0]}/isa-l.txt"
    expect 'Wenzel Jakob' cat "${notices[0]}/nanobind.txt"
    expect 'Thibaut Goetghebuer-Planchon' cat "${notices[0]}/robin_map.txt"
    expect 'GCC RUNTIME LIBRARY EXCEPTION' cat "${notices[0]}/libstdc++.txt"

    # The compiler's sysroot holds a real glibc 2.17, and conda-forge's Python runs on it. NumPy has wheels for that
    # glibc only up to Python 3.13.
    user/bin/python -c 'import sys; sys.exit(sys.version_info > (3, 14))' || return 0
    local glibc=$compiler/$machine-conda-linux-gnu/sysroot/lib64
    user/bin/pip install --quiet --target old --only-binary :all: --platform "manylinux2014_$machine" "$wheel"
    # That loader cannot start Python as a command, so a copy of Python names it as its interpreter.
    cp "$python/bin/python" old-python
    "$python/bin/patchelf" --set-interpreter "$glibc/ld-2.17.so" old-python
    expect 'on glibc 2.17' use env PYTHONPATH=old "PYTHONHOME=$python" \
        "LD_LIBRARY_PATH=$glibc:$compiler/lib:$python/lib" ./old-python -S
}

declare -F "check_${1:-}" >/dev/null || fail "no route is named '${1:-}'. There are: wheel sdist git"
"check_$1" "${@:2}"
