# Builds the wheel that needs no compiler. conda-forge's gcc links against an old glibc, so no container is needed.

manylinux=$build/manylinux
wheel_glibc=2.17 # the library calls aligned_alloc, which conda-forge's only older one, 2.12, lacks
wheel_packages=(auditwheel==6.8.2 build meson meson-python==0.22.1 nanobind==3.1.0 ninja 'numpy>=2,<3' patchelf wheel)

# build_wheel PYTHON_PREFIX FOLDER. The C++ runtime of an old system is too old, so the module holds a hidden copy.
# Its own nanobind domain keeps other modules, which have another runtime, from translating its exceptions.
build_wheel() {
    local tools=$manylinux/gcc/bin/$native-conda-linux-gnu
    CC="ccache $tools-gcc" CXX="ccache $tools-g++" AR=$tools-ar \
        CPPFLAGS='' CFLAGS='' CXXFLAGS=-DNB_DOMAIN=nkernels LDFLAGS=-static-libstdc++ \
        PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$manylinux/gcc/lib/pkgconfig \
        "$1/bin/python" -m build --wheel --no-isolation "-Cbuild-dir=$2/meson" --outdir "$2/plain" "$root"
    LD_LIBRARY_PATH=$manylinux/gcc/lib auditwheel repair --only-plat --plat "manylinux_${wheel_glibc/./_}_$native" \
        --wheel-dir "$2/repaired" "$2"/plain/*.whl
}

# copy_notices PYTHON_PREFIX FOLDER: collects the notices of the code of others that the wheel holds.
copy_notices() {
    local site isal
    isal=$("$1/bin/python" -c 'import json, sys; print(json.load(open(sys.argv[1]))["extracted_package_dir"])' \
        "$manylinux"/gcc/conda-meta/isa-l-*.json)
    site=$("$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    mkdir -p "$2"
    cp "$isal/info/licenses/LICENSE" "$2/isa-l.txt"
    cp "$site"/nanobind-*.dist-info/licenses/LICENSE "$2/nanobind.txt"
    # nanobind ships robin_map's licence only as the first comment of its headers.
    sed '\|\*/|q' "$site/nanobind/ext/robin_map/include/tsl/robin_map.h" >"$2/robin_map.txt"
    cp "$manylinux/gcc/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION" "$2/libstdc++.txt"
}

command_wheel() {
    lock wheel
    need ccache pkg-config binutils ca-certificates python3
    local version=${1:-$(python3 -c 'import sysconfig; print(sysconfig.get_python_version())')}
    [[ $version =~ ^3\.[1-9][0-9]$ ]] || fail "the wheel's Python must be 3.10 or later and written so, not '$version'"
    local platform=linux-${native/x86_64/64} python=$manylinux/python-$version work=$manylinux/wheel
    # The kernels are tuned with gcc 12.
    need_conda "$manylinux/gcc" "gxx_impl_$platform=12.4" "sysroot_$platform=$wheel_glibc" isa-l=2.31
    need_conda "$python" "python=$version" pip
    export PATH=$python/bin:$PATH PYTHONNOUSERSITE=1
    unset PYTHONPATH
    python -m pip install --quiet --root-user-action ignore "${wheel_packages[@]}" >&2

    rm -rf "$work"
    build_wheel "$python" "$work" >&2
    wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl >&2
    local metadata=("$work"/unpacked/*/*.dist-info)
    copy_notices "$python" "${metadata[0]}/licenses/bundled"
    wheel pack --dest-dir "$work" "$work"/unpacked/* >&2

    local wheel=("$work"/*.whl)
    "$root/abi/python/check_packages.sh" wheel "${wheel[0]}" "$python" "$manylinux/gcc" >&2
    install -D -m 644 -t "$root/dist" "${wheel[0]}"
    echo "$root/dist/${wheel[0]##*/}"
}
