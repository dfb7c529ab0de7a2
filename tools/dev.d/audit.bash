# Audits the built library: its symbols, and its ABI against the baseline.

# audit_symbols NAME UNOPTIMIZED UNITS: audits the library and the kernels of build/NAME. Without optimization nothing
# is inlined by luck, so every shared helper shows as a symbol. That build takes each source of the units that match the
# pattern once, for the strongest unit that has it, which is the last that ninja lists.
audit_symbols() {
    local objects archives
    mapfile -t archives < <(ninja -C "$build/$1" -t targets all | grep -Eo '^src/kernels/libkernels_\w+\.a:' | tr -d :)
    mapfile -t objects < <(objects_of "$2" "src/kernels/libkernels_($3)\.a\.p/" |
        awk -F / '{ last[$NF] = $0 } END { for (name in last) print last[name] }')
    ((${#objects[@]})) || fail "build/$2 has no kernel objects"
    compile "$1" tools/nk-info "${archives[@]}"
    compile "$2" "${objects[@]}"
    python3 tools/check_symbols.py kernels "${archives[@]/#/$build/$1/}" "${objects[@]/#/$build/$2/}"
    python3 tools/check_symbols.py library "$build/$1/src/libnkernels.so.1" include/nkernels/*.h
}

check_symbols() {
    configure_both
    python3 tools/test_check_symbols.py
    configure unoptimized -Doptimization=0
    audit_symbols "$suite" unoptimized '\w+'
    [[ $arm != "$suite" ]] || return 0
    # Every AArch64 CPU can run the neon unit, so what it might share is harmless.
    cross_configure arm-unoptimized -Doptimization=0
    audit_symbols "$arm" arm-unoptimized 'neon\w+'
}

# on_abi ACTION NAME COMPILER: checks or renews the baseline, from the library of build/NAME.
on_abi() {
    local compiler
    read -ra compiler <<<"$3"
    need abigail-tools
    compile "$2" tools/nk-info
    python3 "$root/tools/check_abi.py" "$1" "$build/$2/src/libnkernels.so.1" "${compiler[@]}"
}

check_abi() {
    configure_both
    on_abi check "$suite" "${CC:-cc}"
    [[ $arm == "$suite" ]] || on_abi check "$arm" aarch64-linux-gnu-gcc
    python3 tools/test_check_abi.py
}

command_abi() {
    configure_suite
    on_abi renew "$suite" "${CC:-cc}"
}
