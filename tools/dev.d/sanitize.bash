# Runs the library under the sanitizers and libFuzzer.

# sanitize NAME WRAPPER PATH...: builds the library with those paths and the examples under sanitizers in build/NAME. The
# tests are not compiled again: their objects from the suite, and the C++ wrapper's from build/WRAPPER, are linked to it.
sanitize() {
    local name=$1 wrapper=$2 directory=$build/$1 tests=$build/$suite/tests paths=${*:3} path
    # -g1 names the lines in a report, and compiles much faster than full debug information. So does -Og than -O1,
    # and so does code that stops at the first report.
    local arguments='-g1 -fno-sanitize-recover=all'
    configure "$name" -Dtests=true -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=g \
        "-Dc_args=$arguments" "-Dcpp_args=$arguments" "-Disa=${paths// /,}"
    compile "$suite" tests/libtest-{suite,support,runner}.a tests/internal/libtest-internal.a
    compile "$name" tools/nk-info src/libnkernels.a
    compile "$wrapper" tests/cpp/libtest-wrapper.a
    export UBSAN_OPTIONS=print_stacktrace=1

    # link_tests PROGRAM TESTS LIBRARY
    link_tests() {
        "${CXX:-c++}" -fsanitize=address,undefined -pthread -o "$directory/$1" "-Wl,-rpath,$directory/src" \
            -Wl,--whole-archive "$2" -Wl,--no-whole-archive "$tests"/libtest-{runner,support}.a \
            "$directory/src/$3" -lisal
    }
    link_tests suite "$tests/libtest-suite.a" libnkernels.so
    link_tests wrapper "$build/$wrapper/tests/cpp/libtest-wrapper.a" libnkernels.so
    link_tests internal "$tests/internal/libtest-internal.a" libnkernels.a

    run_tests() { timeout --foreground --verbose 900 "$directory/$1" "${@:2}"; }
    meson test -C "$directory" --print-errorlogs --no-suite unit
    run_tests wrapper
    run_tests internal
    run_tests suite '[once]~[slow]'
    for path in $paths; do
        NK_ISA=$path NK_TEST_PATH=$path run_tests suite '~[once]~[slow]'
    done
}

# The other paths are made from the same templates, and each would take as long again.
check_sanitizers() {
    configure_suite
    sanitize sanitizers "$suite" portable
}

command_sanitize() {
    strict=true
    configure_suite
    compile "$suite" tools/nk-info
    # A sanitizer sees only what runs.
    local paths
    mapfile -t paths < <(runnable_paths)
    sanitize sanitizers-all sanitizers-all "${paths[@]}"
}

# Each corpus stays in build/corpus, so a run goes on from the last. An input that fails is saved there too. The targets
# read decisions and not numbers, so tracing comparisons would only slow them down.
command_fuzz() {
    need "${library_packages[@]}" catch2 clang-14 libclang-rt-14-dev llvm-14
    local seconds=${1:-600} targets=("${@:2}") target
    local arguments='-g1 -fno-sanitize-recover=all -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp'
    ((${#targets[@]})) || targets=(packs layouts offsets)
    CC=clang-14 CXX=clang++-14 configure fuzz -Dtests=true -Disa=portable -Db_sanitize=address,undefined \
        -Db_lundef=false -Doptimization=1 "-Dcpp_args=$arguments"
    compile fuzz tests/fuzz/nk-fuzz
    for target in "${targets[@]}"; do
        mkdir -p "$build/corpus/$target"
        NK_FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 "$build/fuzz/tests/fuzz/nk-fuzz" \
            "-max_total_time=$seconds" -max_len=2048 -len_control=0 -timeout=10 -malloc_limit_mb=64 \
            -print_final_stats=1 "-artifact_prefix=$build/corpus/$target-" "$build/corpus/$target"
    done
}

configure_races() {
    configure_suite
    configure races -Db_sanitize=thread -Db_lundef=false -Doptimization=g -Dcpp_args=-g1 -Disa=portable
}

# find_races FILE...: links the suite's tests to those objects and archives, and runs the ones tagged [races]. The tests
# are not compiled again, so ThreadSanitizer cannot see their atomics: they must order the library's work by starting and
# joining threads.
find_races() {
    local program=$build/races/suite tests=$build/$suite/tests
    compile "$suite" tests/libtest-{suite,support,runner}.a
    "${CXX:-c++}" -fsanitize=thread -pthread -o "$program" -Wl,--whole-archive "$tests/libtest-suite.a" \
        -Wl,--no-whole-archive "$tests"/libtest-{runner,support}.a "$@" -lisal
    NK_ISA=portable NK_TEST_PATH=portable timeout --foreground --verbose 900 "$program" '[races]'
}

# Instruments only the sources that synchronize. In the others the sanitizer sees just memcpy and its like.
check_races() {
    local objects
    configure_races
    mapfile -t objects < <(grep -rlE 'atomic|mutex' --include '*.cpp' src | sed 's|^src/||; s|/|_|g; s|$|.o|' |
        grep -Ff - <(objects_of races 'src/libnkernels\.so'))
    compile races "${objects[@]}"
    compile "$suite" src/libnkernels.a
    find_races "${objects[@]/#/$build/races/}" "$build/$suite/src/libnkernels.a"
}

command_races() {
    strict=true
    configure_races
    compile races src/libnkernels.a
    find_races "$build/races/src/libnkernels.a"
}
