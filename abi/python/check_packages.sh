#!/usr/bin/env bash
# Installs the package in each way that a user can, each into a new environment outside the checkout, and uses it.
#
# usage: check_packages.sh [wheel] [sdist] [git]
#
# All three take the committed state. They build only the portable path, which is enough to test the packaging.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1
portable=--config-settings=setup-args=-Disa=portable

fail() {
    printf 'check_packages.sh: %s\n' "$*" >&2
    exit 1
}

# build ARGUMENT...: runs the standard build frontend on a clone, with dist/ for its output.
build() {
    if [[ ! -d tools ]]; then
        python3 -m venv tools
        tools/bin/pip install --quiet build auditwheel patchelf
        git clone --quiet "$root" clone
    fi
    tools/bin/python -m build --outdir dist "$@" clone >build.log 2>&1 || fail "the build failed: $(<build.log)"
}

# install_and_use NAME PIP_ARGUMENT...
install_and_use() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --no-cache-dir "${@:2}"
    "$1/bin/python" -m nkernels | grep '^path:'
    "$1/bin/python" - <<'PYTHON'
import importlib.metadata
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
print("works with NumPy", np.__version__)
PYTHON
}

check_wheel() {
    build --wheel --config-setting=setup-args=-Disa=portable
    PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir repaired dist/*.whl >repair.log 2>&1 ||
        fail "auditwheel failed: $(<repair.log)"
    # The oldest NumPy that is supported, where this Python has one.
    install_and_use wheel repaired/*.whl 'numpy==1.24.*; python_version < "3.12"'
    ldd wheel/lib/*/site-packages/nkernels/_core*.so | grep 'libisal.*nkernels\.libs' ||
        fail "the repaired wheel must use its own copy of ISA-L"
}

check_sdist() {
    build --sdist
    install_and_use sdist "$portable" dist/*.tar.gz
}

check_git() { install_and_use git "$portable" "git+file://$root"; }

(($#)) || set -- wheel sdist git
for route; do
    declare -F "check_$route" >/dev/null || fail "no route is named '$route'. There are: wheel sdist git"
    printf '==> %s\n' "$route"
    "check_$route"
done
