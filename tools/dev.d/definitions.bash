# Finds names that two sources define differently, which breaks C++'s one-definition rule (ODR). The linker keeps one of
# the definitions without a word, and an optimizer usually hides the damage by inlining both.

# clashing_functions OBJECT...: prints each inline function that begins on one line in one object, and on another line in
# another. The files' names are not compared, because nm misreads them in clang's debug information.
clashing_functions() {
    nm --defined-only --line-numbers "$@" | sed -En 's/^\w+ W (\S+)\t.*:([0-9]+)$/\1 \2/p' |
        sort -u | cut -d ' ' -f 1 | uniq -d | c++filt
}

# gcc's link-time optimizer compares the types and the declarations of all the sources that it is given: here the core,
# the portable kernels and the Python module. A partial link (-r) does that without generating any code.
check_odr() {
    local objects messages
    need "${library_packages[@]}" python3-dev
    need_python_tools
    configure odr -Doptimization=0 -Dcpp_args=-flto -Disa=portable \
        -Dpython=true "-Dpython_interpreter=$build/venv/bin/python"
    mapfile -t objects < <(objects_of odr '(src|abi/python/nkernels)/')
    compile odr "${objects[@]}"
    # Even a sound link remarks that the kernels have assembler options of their own, so only a failure is shown.
    messages=$(cd "$build/odr" &&
        "${CXX:-c++}" -r -flto -Werror=odr -Werror=lto-type-mismatch -o linked.o "${objects[@]}" 2>&1) ||
        fail "two sources define one name differently:"$'\n'"$messages"
}

# Runs the suite's quick tests on a debug build by clang, in which nothing is inlined by luck. Only the library is
# compiled again: the loader takes it in place of the suite's. There every inline function is a symbol, so this step
# also finds two functions of one name and type, which `odr` cannot tell apart.
check_clang() {
    local objects clashes
    need clang-14
    configure_suite
    CC=clang-14 CXX=clang++-14 configure clang --buildtype=debug -Dcpp_args=-g1 -Disa=portable
    compile clang tools/nk-info
    mapfile -t objects < <(objects_of clang src/)
    clashes=$(clashing_functions "${objects[@]/#/$build/clang/}")
    [[ -z $clashes ]] || fail "two sources define these differently:"$'\n'"$clashes"
    compile "$suite" tests/nk-tests-quick
    LD_LIBRARY_PATH=$build/clang/src NK_TEST_PATH=portable \
        timeout --foreground --verbose 900 "$build/$suite/tests/nk-tests-quick" '[quick]'
}
