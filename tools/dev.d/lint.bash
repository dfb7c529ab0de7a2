# Formats and lints the sources.

# Older releases also walk the system headers of every source, and take three times as long.
clang_tidy=${CLANG_TIDY:-clang-tidy-22}

# on_sources PATTERN COMMAND...: runs the command on the project's files whose extension matches the pattern.
on_sources() {
    find . \( -path ./build -o -path './build-*' -o -name '.?*' \) -prune -o \
        -type f -regextype posix-extended -regex ".*\.($1)" -print0 | xargs -0 --no-run-if-empty "${@:2}"
}

command_format() {
    cd "$root"
    need clang-format
    need_python_tools
    on_sources 'c|h|cpp|hpp' clang-format -i
    python_tool ruff check --quiet --select I --fix .
    python_tool ruff format .
    need_rust
    (cd abi/rust && cargo fmt)
}

check_format() {
    need clang-format
    on_sources 'c|h|cpp|hpp' clang-format --dry-run --Werror
    need_rust
    (cd abi/rust && cargo fmt --check)
}

check_shell() {
    need shellcheck
    on_sources sh shellcheck --external-sources --check-sourced tools/dev .ci/run
}

check_python() {
    need_python_tools
    python_tool ruff check .
    python_tool ruff format --check .
    python_tool mypy --strict --cache-dir "$build/mypy" --exclude '/test_' tools
    # Only `bench` installs the peers that this one imports.
    python_tool mypy --strict --cache-dir "$build/mypy" --ignore-missing-imports tests/bench/worker*.py
    python_tool mypy --strict --cache-dir "$build/mypy" abi/ggml/tools
    # The step `torch` checks nkernels/torch, since only it installs PyTorch.
    MYPYPATH=abi/python python_tool mypy --strict --cache-dir "$build/mypy" --untyped-calls-exclude distributed \
        --exclude nkernels/torch abi/python/nkernels \
        docs/examples/{first_search,semantic_search,generate_text,ivf_index}.py tests/bench/python_overhead.py
    MYPYPATH=abi/python:tests/bench:docs/examples python_tool mypy --strict --cache-dir "$build/mypy" \
        --ignore-missing-imports tests/bench/index/*.py
}

check_rust() {
    need_rust
    configure_suite
    install_suite
    in_crate cargo clippy --offline --all-targets -- -D warnings
}

check_layers() {
    need python3
    python3 tools/test_check_layers.py
    python3 tools/check_layers.py .
}

command_generate() {
    need python3
    need_rust
    python3 "$root/tools/generate.py" "$root"
}

check_generated() {
    need python3
    need_rust
    python3 tools/test_generate.py
    python3 tools/generate.py --check .
    need_python_tools
    "$build/venv/bin/python" tools/recover_grids.py --check .
}

# Each public header must stand alone, and those of the C ABI in both languages.
check_headers() {
    need g++
    local flags=(-pedantic -Wall -Wextra -Werror -fsyntax-only -Iinclude)
    "${CC:-cc}" -std=c99 -Wstrict-prototypes "${flags[@]}" -x c include/nkernels/*.h
    "${CXX:-c++}" -std=c++11 "${flags[@]}" -x c++ include/nkernels/*.h
    printf '%s\n' include/nkernels/{,cpp/}*.hpp |
        xargs -P "$(nproc)" -I HEADER "${CXX:-c++}" -std=c++17 "${flags[@]}" -include HEADER -x c++ /dev/null
}

check_tidy() {
    need "$clang_tidy"
    configure_both
    python3 tools/test_run_clang_tidy.py "$clang_tidy"
    python3 tools/run_clang_tidy.py "$clang_tidy" "${XDG_CACHE_HOME:-$HOME/.cache}/nkernels/clang-tidy" "$build/$suite" "$build/$arm"
}
