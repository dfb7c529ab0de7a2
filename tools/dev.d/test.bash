# Runs the tests of each language, the demo, and what tries the product with installers.

test_meson() { meson test -C "$build/$1" --no-rebuild --print-errorlogs "${@:2}"; }

test_python() { (cd "$root/abi/python/tests" && with_package python_tool pytest -q "$@"); }

test_rust() { in_crate cargo test --offline --no-fail-fast "$@"; }

command_test() {
    command -v go >/dev/null || need golang-go
    configure_suite
    local meson_log=$build/$suite/meson-logs/testlog.json logs=$build/$suite/logs status=0
    install_suite
    rm -rf "$meson_log" "$logs"
    mkdir "$logs"
    test_meson "$suite" "$@" || status=1
    if (($#)); then
        [[ ! -f $meson_log ]] || python3 "$root/tools/count_tests.py" "$meson_log"
        return "$status"
    fi
    need git
    need_rust
    # pytest takes one core, and so does most of cargo's work.
    test_python "--junitxml=$logs/python.xml" >"$logs/python.txt" 2>&1 &
    local pytest=$!
    test_rust 2>&1 | tee "$logs/rust.cargo" || status=1
    local consumer=0
    in_crate ./check_consumer.sh "$build/$suite/prefix" || consumer=1
    echo "$consumer" >"$logs/consumer.status"
    wait "$pytest" || status=1
    cat "$logs/python.txt"
    python3 "$root/tools/count_tests.py" "$meson_log" "$logs"/{python.xml,rust.cargo,consumer.status} || status=1
    return "$status"
}

# The flags are the suite's, so each of the two builds finds the other's objects in ccache.
command_quick() {
    need "${library_packages[@]}" catch2
    configure quick -Dtests=true "-Disa=$(native_isa)"
    compile quick tests/nk-tests
    "$build/quick/tests/nk-tests" "${@:-[quick]}"
}

command_test-python() {
    configure_suite
    compile "$suite" python
    test_python "$@"
}

command_test-rust() {
    need_rust
    configure_suite
    install_suite
    test_rust "$@"
}

command_demo() {
    need "${library_packages[@]}"
    (($#)) || need dataset-fashion-mnist
    configure demo -Dexamples=true
    compile demo
    "$build/demo/docs/examples/fashion_mnist" "$@"
}

# The search is exact, so its score on the real data is the same everywhere.
check_demo() {
    need dataset-fashion-mnist
    configure_suite
    compile "$suite" docs/examples/fashion_mnist
    "$build/$suite/docs/examples/fashion_mnist" | grep -F '8497 of 10000' || fail "the demo must label 8497 correctly"
}

package_routes=(cmake meson cargo sdist git wheel musl)

# Every route compiles the library again, which is why `test` leaves them out.
command_packages() {
    need "${library_packages[@]}" cmake git python3-venv python3-dev ca-certificates
    need_rust
    (($#)) || set -- "${package_routes[@]}"
    local route
    for route; do
        say "Trying the route $route"
        case $route in
        cmake | meson | cargo) PATH=/usr/lib/ccache:$PATH python3 "$root/tests/install/test_from_source.py" -k "test_$route" ;;
        sdist | git) "$root/abi/python/check_packages.sh" "$route" ;;
        wheel) "$root/tools/dev" wheel ;;
        musl) try_musl ;;
        *) fail "no route is named '$route'. There are: ${package_routes[*]}" ;;
        esac
    done
}
