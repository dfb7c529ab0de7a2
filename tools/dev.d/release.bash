# Holds today's library and bindings to the programs of an earlier release.

# These tests of 1.0 expect a refusal of what is now a feature: queries with a batch axis, the IQ types, and quantizing
# to Q4_0. The last one in Rust expects the library to be of version 1.0.0.
outdated_python=('test_attention.py::test_errors_name_the_argument[axes]'
    test_encoded.py::test_mistakes_are_named'['{TypeError-IQ2_XXS,TypeError-IQ1_S,ValueError-Q4_0})
outdated_rust=(gguf_bytes_are_read_in_place every_format_quantizes_and_packs the_library_describes_itself)

# Builds the release's C and C++ examples against the headers in its folder, and runs them on today's library.
run_release_examples() (
    local libraries=$build/$suite/src file programs=()
    cd "$1/docs/examples"
    for file in *.c cpp/*.cpp; do
        grep -q '^int main' "$file" || continue
        local compiler=(cc -std=c99 -D_POSIX_C_SOURCE=200809L idx.c)
        [[ $file == *.c ]] || compiler=(c++ -std=c++17)
        "${compiler[@]}" -O1 "-I$1/include" "$file" "-L$libraries" "-Wl,-rpath,$libraries" -lnkernels -lisal -lm -pthread \
            -o "${file%.*}"
        [[ $file =~ saved_search|fashion_mnist ]] || programs+=("./${file%.*}")
    done
    for file in "${programs[@]}"; do "$file" >/dev/null; done
    python3 test_examples.py "$PWD"/{first_product,saved_search,fashion_mnist}
    python3 test_manual.py "$libraries/libnkernels.so.1" cc c++ Manual.test_c_and_cpp_examples_run
)

# Runs everything, so that one run shows all the differences.
command_release() {
    local commit=${1:?name the commit of a release} old=$build/release-test failed=
    need git
    need_rust
    configure_suite
    install_suite
    rm -rf "$old"
    mkdir "$old"
    git -C "$root" archive "$commit" | tar -xm -C "$old"
    # That module compares the crate's source files with the installed headers, and so is no user's program.
    sed -i '/^mod declarations;/d' "$old/abi/rust/tests/crate/main.rs"
    # try NAME COMMAND...: a shell ignores `set -e` to the left of `||`, so the command runs as a job.
    try() {
        say "$1"
        "${@:2}" &
        wait $! || failed+=$'\n'"  $1"
    }
    # In the suite's target folder, Cargo would later take these test programs for today's.
    old_crate_tests() {
        in_crate cargo test --offline --quiet --manifest-path "$old/abi/rust/Cargo.toml" --target-dir "$old/cargo" \
            --test crate -- "${outdated_rust[@]/#/--skip=}"
    }
    old_python_tests() { cd "$old/abi/python/tests" && with_package python_tool pytest -q "${outdated_python[@]/#/--deselect=abi/python/tests/}"; }

    try "Its examples, built against its own headers" run_release_examples "$old"
    try "Its Python tests, on today's package" old_python_tests
    try "Its crate and tests, on today's library" old_crate_tests
    rm -r "$old/include" "$old/abi/rust/src"
    cp -r "$root/include" "$old/"
    cp -r "$root"/abi/rust/{src,build.rs,Cargo.toml,Cargo.lock} "$old/abi/rust/"
    try "Its examples, built against today's headers" run_release_examples "$old"
    try "Its Rust tests, on today's crate" old_crate_tests
    [[ -z $failed ]] || fail "these differ from $commit:$failed"
}
