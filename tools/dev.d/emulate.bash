# Runs the tests under qemu, as CPUs that this machine is not.

# The architecture, qemu's name for the CPU, the path that the library must choose on it, and any NK_ISA.
emulated_cpus=('x86_64 Nehalem portable' 'x86_64 Haswell avx2'
    'aarch64 cortex-a53 neon' 'aarch64 neoverse-n1 neondot' 'aarch64 max neonbf16 neonbf16')

# on_cpu PROGRAM ARGUMENT...: runs a program of build/$name under qemu, as the $cpu of $architecture. A test program
# fails unless the library takes $path, with NK_ISA set to $cap.
on_cpu() {
    # check=off silences the warnings about system features, which user-mode emulation lacks.
    local qemu=(qemu-x86_64 -cpu "$cpu,check=off") sysroot=/usr/aarch64-linux-gnu
    [[ $architecture != aarch64 ]] || qemu=(qemu-aarch64 -cpu "$cpu")
    # The cross compiler's loader works only with its own C library, even if the system has one for arm64.
    [[ $architecture == "$native" ]] || qemu+=(-L "$sysroot" -E "LD_LIBRARY_PATH=$sysroot/lib:$arm_isal")
    [[ $path != avx2 ]] || qemu+=(-E NK_TEST_READABLE_GUARDS=1) # tests/support/buffer.cpp says why
    NK_ISA=$cap NK_TEST_PATH=$path timeout --foreground --verbose "$patience" "${qemu[@]}" "$build/$name/$1" "${@:2}"
}

# for_each_cpu FUNCTION TARGET...: builds the targets, and calls the function for each emulated CPU with the variables
# of `on_cpu` set. Each CPU, and each path of the real one, must also make the packs of the real one's portable path.
for_each_cpu() {
    need qemu-user
    local packs=$build/$suite/packs.bin line architecture cpu path cap name
    compile "$suite" tools/nk-info tests/nk-packs
    NK_ISA=portable "$build/$suite/tests/nk-packs" write "$packs"
    for path in $(runnable_paths); do NK_ISA=$path "$build/$suite/tests/nk-packs" compare "$packs"; done
    for line in "${emulated_cpus[@]}"; do
        read -r architecture cpu path cap <<<"$line"
        case $architecture in
        aarch64) name=$arm ;;
        "$native") name=$suite ;;
        *) continue ;;
        esac
        compile "$name" tests/nk-packs "${@:2}"
        say "As $cpu, on the path $path"
        "$1"
        on_cpu tests/nk-packs compare "$packs"
    done
}

quick_tests() { on_cpu tests/nk-tests-quick '[quick]'; }

# NK_ISA cannot show an instruction that leaked into shared code; a CPU that lacks it does.
check_emulation() {
    local patience=600
    configure_both
    compile "$suite" tests/nk-tests{,-quick}
    diff <("$build/$suite/tests/nk-tests" --list-tests '[quick]' | sort) \
        <("$build/$suite/tests/nk-tests-quick" --list-tests '[quick]' | sort) ||
        fail "quick_sources in tests/meson.build must have every file with a [quick] test"
    for_each_cpu quick_tests tests/nk-tests-quick
}

all_tests() {
    on_cpu tests/nk-tests '~[native]'
    on_cpu tests/cpp/nk-tests-cpp
    on_cpu tests/internal/nk-tests-internal
}

command_emulate() {
    local patience=14400
    strict=true
    configure_suite
    arm=$suite
    if [[ $native != aarch64 ]]; then
        arm='arm-all'
        cross_configure "$arm" -Dtests=true
    fi
    emulated_cpus+=('aarch64 cortex-a53 portable portable')
    for_each_cpu all_tests tests/nk-tests tests/cpp/nk-tests-cpp tests/internal/nk-tests-internal
}
