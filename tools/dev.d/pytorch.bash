# Installs PyTorch, and runs the tests and the benchmark that need it or a pretrained model.

# need_pytorch [REQUIREMENTS...]: makes build/pytorch an environment with PyTorch and the pinned packages of those files.
# It has the Python of build/venv, so that it can load the suite's module.
need_pytorch() (
    need_python_tools
    lock pytorch
    local prefix=$build/pytorch version file blas=()
    if [[ ! -f $prefix/created ]]; then
        rm -rf "$prefix"
        if command -v micromamba >/dev/null; then
            say "Installing PyTorch from conda-forge into build/pytorch"
            version=$("$build/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_python_version())')
            # On OpenBLAS, PyTorch's 16-bit attention is tens of times slower than on MKL, which would flatter us.
            [[ $native != x86_64 ]] || blas=('libtorch=*=*mkl*')
            micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge \
                "python=$version" 'pytorch-cpu=2.13.*' "${blas[@]}" numpy pip >&2
        else
            say "Installing PyTorch from PyPI into build/pytorch, which takes several GB"
            python3 -m venv "$prefix"
        fi
        touch "$prefix/created"
    fi
    for file; do
        cmp -s "$root/tools/$file" "$prefix/$file" && continue
        "$prefix/bin/python" -m pip install --quiet -r "$root/tools/$file" >&2
        cp "$root/tools/$file" "$prefix/$file"
    done
)

with_pytorch() {
    PYTHONPATH=$build/$suite/abi/python:$root/tests/bench/pytorch "$build/pytorch/bin/python" "$@"
}

check_torch() {
    need_pytorch requirements-torch.txt
    configure_suite
    compile "$suite" python
    with_pytorch -m pytest -q "$root"/abi/python/tests/with_torch_{operators,optimize}.py
    # Only `models` installs ONNX Runtime.
    MYPYPATH=abi/python python_tool mypy --strict --cache-dir "$build/mypy-torch" --ignore-missing-imports \
        --untyped-calls-exclude torch \
        --python-executable "$build/pytorch/bin/python" abi/python/nkernels/torch tests/bench/pytorch/*.py
}

need_models() {
    need espeak-ng
    need_pytorch requirements-torch.txt requirements-models.txt
    configure_suite
    compile "$suite" python
}

command_bench-torch() {
    need_models
    with_pytorch "$root/tests/bench/pytorch/main.py" "$@"
}

command_models() {
    need_models
    with_pytorch -m pytest -q "$root"/abi/python/tests/with_torch{,_models}.py
    with_pytorch "$root/docs/examples/semantic_search.py"
    with_pytorch -m pytest -q -s "$root/abi/python/tests/with_model.py"
    # That test loads the example beside transformers and its older tokenizers. This environment has the current one.
    with_package "$build/venv/bin/python" "$root/docs/examples/generate_text.py"
    command_bench-torch "$@"
}
