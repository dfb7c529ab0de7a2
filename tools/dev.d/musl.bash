# Builds the library against musl and LLVM's C++ runtime, which conda-forge's Zig brings, and runs the C tests there.

musl=$build/musl

# Debian has no static ISA-L, and its shared one needs glibc. So this compiles the checksums' portable code from Debian's
# source package, which apt fetches with package lists of its own.
need_musl_isal() (
    [[ ! -f $musl/isal/libisal.pc ]] || return 0
    say "Building ISA-L's checksums for musl in build/musl/isal"
    rm -rf "$musl/isal"
    mkdir -p "$musl/isal/lists/partial"
    cd "$musl/isal"
    apt-cache madison libisal2 | awk 'NR == 1 { sub("/", " ", $6); print "deb-src", $5, $6 }' >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists")
    "${apt[@]}" update >&2
    "${apt[@]}" source --download-only libisal >&2
    tar -xf libisal_*.orig.tar.* --strip-components=1
    local source
    for source in crc_base crc64_base crc_base_aliases; do "$@" -O2 -fPIC -Iinclude -c "crc/$source.c"; done
    ar rcs libisal.a ./*.o
    ln -s include isa-l
    # shellcheck disable=SC2016 # pkg-config expands these
    printf '%s\n' 'Name: libisal' 'Description: ISA-L' 'Version: 2.30.0' 'Cflags: -I${pcfiledir}' \
        'Libs: -L${pcfiledir} -lisal' >libisal.pc
)

try_musl() {
    need catch2
    need_conda "$musl/tools" zig=0.15 meson ninja
    local zig=$musl/tools/bin/zig target=$native-linux-musl
    need_musl_isal "$zig" cc -target "$target"
    # Zig sees no header of the system's, so Catch2's gets a folder of its own.
    mkdir -p "$musl/include"
    ln -sfn /usr/include/catch2 "$musl/include/catch2"
    cat >"$musl/cross.ini" <<EOF
[binaries]
c = ['$zig', 'cc', '-target', '$target']
cpp = ['$zig', 'c++', '-target', '$target']
ar = ['$zig', 'ar']
pkg-config = 'pkg-config'
[properties]
pkg_config_libdir = ['$musl/isal', '/usr/share/pkgconfig']
[host_machine]
system = 'linux'
cpu_family = '$native'
cpu = '$native'
endian = 'little'
EOF
    local PATH=$musl/tools/bin:$PATH tests=$build/musl-build/tests
    configure musl-build "--cross-file=$musl/cross.ini" -Dtests=true "-Dcpp_args=-I$musl/include" -Disa=portable,avx2,neon
    compile musl-build src/libnkernels.a tests/libtest-{suite,support,runner}.a
    # A static program needs no loader of musl's. Zig cannot read the tests' thin archives, so it gets their objects.
    "$zig" c++ -target "$target" -static -o "$musl/suite" "$tests"/libtest-{suite,support,runner}.a.p/*.o \
        "$build/musl-build/src/libnkernels.a" "$musl/isal/libisal.a"
    "$musl/suite" '~[slow]'
}
