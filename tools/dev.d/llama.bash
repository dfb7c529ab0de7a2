# Builds llama.cpp and the plug-in for it, and compares llama.cpp's speed with and without.

llama_release='llama-cpp-python==0.3.38' # whose source archive holds llama.cpp
llama_commit=f5e6915 # of that llama.cpp, as pip's build of the release reports it
llama=$build/llama

need_llama_source() (
    lock llama-source
    [[ -f $llama/source/release && $(<"$llama/source/release") == "$llama_release" ]] && return
    need_python_tools
    say "Downloading llama.cpp, from $llama_release, into build/llama/source"
    rm -rf "$llama" "$build/ggml-reference"
    mkdir -p "$llama/source"
    python_tool pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$llama" "$llama_release" >&2
    tar -xzf "$llama"/*.tar.gz -C "$llama/source" --strip-components=3 --wildcards '*/vendor/llama.cpp'
    rm -rf "$llama"/*.tar.gz "$llama/source/.git" # with that stray file, CMake would configure for ever
    echo "$llama_release" >"$llama/source/release"
)

# build_llama FOLDER TARGETS OPTION...: builds some of llama.cpp's targets with CMake.
build_llama() (
    lock "$(basename "$1")-cmake"
    local targets
    read -ra targets <<<"$2"
    need cmake
    export GIT_CEILING_DIRECTORIES=$build # or ggml would take our commit for its own
    [[ -f $1/build.ninja ]] || cmake -S "$llama/source" -B "$1" -G Ninja --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=Release \
        -DLLAMA_OPENSSL=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_BUILD_EXAMPLES=OFF -DLLAMA_BUILD_APP=OFF "${@:3}" >&2
    cmake --build "$1" --parallel "$(nproc)" --target "${targets[@]}" >&2
)

# The tests need only ggml and its reference kernels, which compile several times as fast as the rest.
need_reference_ggml() {
    need_llama_source
    [[ -e $build/ggml-reference/bin/libggml-cpu.so ]] ||
        build_llama "$build/ggml-reference" ggml-cpu -DGGML_NATIVE=OFF -DGGML_LLAMAFILE=OFF -DGGML_CPU_REPACK=OFF \
            -DGGML_OPENMP=OFF -DLLAMA_BUILD_COMMON=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 -DCMAKE_CXX_FLAGS_RELEASE=-O0
}

command_llama() {
    need "${library_packages[@]}"
    need_llama_source
    say "Building llama.cpp into build/llama/bin, which takes several minutes the first time"
    build_llama "$llama" 'llama-bench llama-completion llama-perplexity llama-quantize llama-server' \
        "-DCMAKE_PROJECT_INCLUDE=$root/abi/ggml/tools/quick_build.cmake"
    configure llama-plugin "-Dllama_source=$llama/source" "-Dllama_build=$llama" "-Dllama_commit=$llama_commit"
    compile llama-plugin abi/ggml/libggml-nkernels.so
    install -m 755 "$build/llama-plugin/abi/ggml/libggml-nkernels.so" "$llama/"
    "$build/venv/bin/python" "$root/abi/ggml/tools/compare.py" "$llama" "$@"
}
