# Sets up and compiles the builds under build/, and runs programs against them.

library_packages=(g++ ccache meson ninja-build pkg-config libisal-dev)
suite_packages=("${library_packages[@]}" catch2 libdnnl-dev cmake python3-dev)

# ccache makes the paths under the checkout relative and ignores the working folder, so that all checkouts share its
# results. The sloppiness is what it asks for to cache precompiled headers and files that were only just written.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

# configure NAME OPTION...: sets up build/NAME, afresh if the options, the compilers or the checkout's place changed.
configure() (
    lock "$1"
    local directory=$build/$1 settings log
    shift
    set -- "-Dwerror=$strict" -Dtests=false -Dbenchmarks=false -Dexamples=false -Donednn=disabled "$@"
    settings="$root ${CC:-} ${CXX:-} $*"
    [[ -f $directory/settings && $(<"$directory/settings") == "$settings" ]] && return
    say "Configuring ${directory#"$root/"}"
    rm -rf "$directory"
    log=$(meson setup "$@" "$directory" "$root" 2>&1) || fail "meson setup failed:"$'\n'"$log"
    printf '%s\n' "$settings" >"$directory/settings"
)

# compile NAME [TARGET...]. Progress goes to stderr, so that a command's own output can be piped.
compile() (
    lock "$1"
    # Meson puts ccache before the default compilers only. Its links in this folder also catch clang and cross compilers.
    PATH=/usr/lib/ccache:$PATH ninja -C "$build/$1" "${@:2}" >&2
)

# objects_of NAME PATTERN: lists the object files of build/NAME whose paths begin with a match of the pattern.
objects_of() {
    ninja -C "$build/$1" -t targets all | grep -Eo "^$2\S*\.o\b" || fail "build/$1 has no object that matches $2"
}

# Sets up the optimized build of everything, and names it in $suite. In CI, `test` and `check` share it.
configure_suite() {
    need "${suite_packages[@]}"
    suite="test"
    [[ $strict == false ]] || suite=strict
    need_python_tools
    need_reference_ggml
    configure "$suite" -Dtests=true -Dbenchmarks=true -Dexamples=true -Donednn=enabled \
        "-Dllama_source=$build/llama/source" "-Dllama_build=$build/ggml-reference" "-Dllama_commit=$llama_commit" \
        -Dpython=true "-Dpython_interpreter=$build/venv/bin/python" "--prefix=$build/$suite/prefix" --libdir=lib
}

# cross_configure NAME OPTION...: `configure` for AArch64. Level 2 is the release level of the kernels.
cross_configure() {
    need "${library_packages[@]}" catch2 g++-aarch64-linux-gnu
    need_arm_isal
    configure "$1" "--cross-file=$root/tools/aarch64-linux-gnu.ini" "-Dpkg_config_path=$build/isal-arm64" \
        -D{c,cpp}"_link_args=-Wl,-rpath-link,$arm_isal" -Doptimization=2 "${@:2}"
}

# Sets up the suite, and names the AArch64 build that `check` uses in $arm. A cross build leaves out the portable path,
# which no AArch64 CPU chooses.
configure_both() {
    configure_suite
    arm=$suite
    [[ $native != aarch64 ]] || return 0
    arm=arm
    cross_configure "$arm" -Dtests=true -Disa=neon,neondot,neonbf16
}

# with_package COMMAND...: runs the command where Python finds the suite's package.
with_package() { PYTHONPATH=$build/$suite/abi/python "$@"; }

# Installs the suite's library into its prefix, where the Rust crate finds it as it would a user's.
install_suite() {
    compile "$suite"
    meson install -C "$build/$suite" --no-rebuild --quiet --only-changed
}

# in_crate COMMAND...: runs the command in the Rust crate's folder, against the installed suite.
in_crate() (
    local libraries=$build/$suite/prefix/lib
    cd "$root/abi/rust"
    export CARGO_TARGET_DIR=$build/$suite/cargo
    export PKG_CONFIG_PATH=$libraries/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    "$@"
)

# Prints the value of -Disa for the strongest path that this CPU has: that path, and those whose kernels it inherits.
# The library cannot be asked before it is built, so the compiler is.
native_isa() {
    local target=-march=native macros
    [[ $native != aarch64 ]] || target=-mcpu=native
    macros=$("${CC:-cc}" "$target" -dM -E -x c /dev/null)
    case $macros in
    *__AVX512BF16__*) echo avx512,avx512vnni,avx512bf16 ;;
    *__AVX512VNNI__*) echo avx512,avx512vnni ;;
    *__AVX512VL__*) echo avx512 ;;
    *__AVXVNNI__*) echo avx2,avxvnni ;;
    *__AVX2__*) echo avx2 ;;
    *__ARM_FEATURE_BF16*) echo neon,neondot,neonbf16 ;;
    *__ARM_FEATURE_DOTPROD*) echo neon,neondot ;;
    *__ARM_NEON*) echo neon ;;
    *) echo portable ;;
    esac
}

# The paths of the suite that this CPU can take, one on each line. Needs its nk-info.
runnable_paths() {
    local info=$build/$suite/tools/nk-info path
    for path in $("$info" | sed -n 's/^built: *//p'); do
        NK_ISA=$path "$info" | sed -n "s/^path: *\($path\)$/\1/p"
    done
}
