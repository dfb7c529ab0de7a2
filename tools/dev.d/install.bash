# Installs what a command lacks: Debian packages, Python environments and the AArch64 ISA-L.

arm_isal=$build/isal-arm64/usr/lib/aarch64-linux-gnu

# need PACKAGE...: installs the Debian packages that are missing.
need() (
    lock apt
    if ! command -v apt-get >/dev/null; then
        say "Not Debian or Ubuntu, so nothing is installed. This needs your system's equivalents of: $*"
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    local installed
    installed="installed (all|$(dpkg --print-architecture))"
    for package; do
        grep -Eqx "$installed" <(dpkg-query -W -f '${db:Status-Status} ${Architecture}\n' "$package" 2>/dev/null) ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing with apt-get: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo. As root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update although the others serve; the install says if anything is lacking.
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
)

# need_python NAME REQUIREMENTS: makes build/NAME a virtual environment with the pinned packages of that file.
need_python() (
    lock "$1"
    cmp -s "$root/$2" "$build/$1/requirements.txt" && return
    need python3 python3-venv ca-certificates
    say "Installing the Python packages of $2 into build/$1"
    python3 -m venv --clear "$build/$1"
    "$build/$1/bin/python" -m pip install --quiet --no-compile -r "$root/$2" >&2
    cp "$root/$2" "$build/$1/requirements.txt"
)

# need_conda FOLDER PACKAGE...: makes the folder an environment with those packages of conda-forge.
need_conda() {
    [[ -f $1/packages && $(<"$1/packages") == "${*:2}" ]] && return
    command -v micromamba >/dev/null || fail "install micromamba first, to get these from conda-forge: ${*:2}"
    say "Installing from conda-forge into ${1#"$root/"}: ${*:2}"
    rm -rf "$1"
    # The wheel takes a package's licence from the cache, so this cache is one that nothing else cleans.
    CONDA_PKGS_DIRS=$build/conda-cache micromamba create --yes --quiet --prefix "$1" \
        --override-channels -c conda-forge "${@:2}" >&2
    echo "${*:2}" >"$1/packages"
}

need_python_tools() { need_python venv tools/requirements.txt; }

python_tool() { "$build/venv/bin/python" -m "$@"; }

# A toolchain that is there already, such as rustup's, is left alone.
need_rust() { command -v cargo >/dev/null || need cargo rust-clippy rustfmt; }

# Unpacks the AArch64 ISA-L into build/isal-arm64. Installing it would remove this machine's, so apt gets package lists
# of its own, and the system is left as it is.
need_arm_isal() (
    lock isal-arm64
    local directory=$build/isal-arm64 package
    [[ ! -f $directory/libisal.pc ]] || return 0
    say "Downloading ISA-L for AArch64 into build/isal-arm64"
    rm -rf "$directory"
    mkdir -p "$directory/lists/partial"
    cd "$directory"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
        -o "Dir::State::Lists=$directory/lists" -o "Dir::Cache=$directory/lists")
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists that came"
    "${apt[@]}" download libisal2 libisal-dev >&2 || fail "apt's sources must offer libisal2 and libisal-dev for arm64"
    for package in ./*.deb; do dpkg -x "$package" .; done
    rm -r lists
    sed "s|^prefix=.*|prefix=\${pcfiledir}/usr|" "$arm_isal/pkgconfig/libisal.pc" >libisal.pc
)
