# Installs the benchmark's peers, and runs it.

# Installs the peers that come ready-made. Names oneDNN's prefix in $onednn, which is empty for the system's, and puts
# the arguments of nk-bench that start the Python workers in $workers.
need_peers() {
    need_python peers tests/bench/requirements.txt
    onednn=
    workers=(--peers "$build/peers/bin/python" "$root/tests/bench/worker.py")
    if ! command -v micromamba >/dev/null; then
        need libdnnl-dev
        say "PyTorch is left out: it comes from conda-forge, and there is no micromamba"
        return
    fi
    onednn=$build/onednn
    if [[ ! -e $onednn/lib/libdnnl.so ]]; then
        say "Installing oneDNN 3 from conda-forge into build/onednn"
        micromamba create --yes --quiet --prefix "$onednn" --override-channels -c conda-forge 'onednn=3.*=omp*' >&2
    fi
    need_pytorch
    workers+=(--pytorch "$build/pytorch/bin/python" "$root/tests/bench/worker_pytorch.py")
}

command_bench() {
    local onednn workers caps=()
    need "${library_packages[@]}" cmake
    need_peers
    "$root/tests/bench/build_ggml.sh" "$build/peers/bin/python" "$build/ggml" native >&2
    if [[ ${NK_ISA:-} == avx2 ]]; then
        "$root/tests/bench/build_ggml.sh" "$build/peers/bin/python" "$build/ggml-avx2" avx2 >&2
        caps=("LD_LIBRARY_PATH=$build/ggml-avx2/lib" ATEN_CPU_CAPABILITY=avx2 MKL_ENABLE_INSTRUCTIONS=AVX2
            ONEDNN_MAX_CPU_ISA=AVX2)
    fi
    configure bench -Dbenchmarks=true -Donednn=enabled "-Donednn_prefix=$onednn" "-Dggml_prefix=$build/ggml"
    compile bench tests/bench/nk-bench
    env "${caps[@]}" "$build/bench/tests/bench/nk-bench" "${workers[@]}" "$@"
}

command_bench-python() {
    configure_suite
    compile "$suite"
    with_package "$build/venv/bin/python" "$root/tests/bench/python_overhead.py" "$build/$suite/src/libnkernels.so"
}

command_bench-index() {
    need dataset-fashion-mnist
    need_python index-peers tests/bench/index/requirements.txt
    configure_suite
    compile "$suite" python docs/examples/libgraph_index_module.so
    PYTHONPATH=$build/$suite/abi/python:$root/tests/bench:$root/docs/examples \
        "$build/index-peers/bin/python" "$root/tests/bench/index/main.py" "$build/$suite" "$@"
}
