#!/usr/bin/env bash
# usage: loading_test.sh PLUGIN TESTS OTHER_GGML ANY_COMMIT NAMED_COMMIT
#
# Checks what the plug-in says and does as it is loaded: without ggml, beside another one, and with parts switched off.
set -euo pipefail

plugin=$(realpath "$1") tests=$2 other=$(realpath "$3") any_commit=$(realpath "$4") named=$5

# expect LINES PATTERN OUTPUT
expect() {
    [[ $(grep -c nkernels <<<"$3") == "$1" && $3 == *$2* ]] && return
    printf 'expected %s line(s) from the plug-in, with "%s", but got:\n%s\n' "$@" >&2
    exit 1
}

expect 0 '' "$(LD_PRELOAD=$plugin /bin/true 2>&1)"
[[ -z $(LD_PRELOAD=$plugin printenv GGML_BACKEND_PATH || true) ]]

expect 1 'stepping aside' "$(LD_PRELOAD="$plugin $other" /bin/true 2>&1)"
expect 1 'stepping aside' "$(COMMIT=0000000 LD_PRELOAD="$plugin $any_commit" /bin/true 2>&1)"
if [[ -n $named ]]; then
    expect 0 '' "$(COMMIT=$named-dirty LD_PRELOAD="$plugin $any_commit" /bin/true 2>&1)"
fi
expect 1 'takes matmul, moe, attention, and packed 1 ' "$(LD_PRELOAD=$plugin "$tests" '[log]' 2>&1)"
expect 1 'takes moe, and packed 0 ' "$(NK_GGML_DISABLE=matmul,attention LD_PRELOAD=$plugin "$tests" '[log]' 2>&1)"
expect 2 "has 'mamtul'" "$(NK_GGML_DISABLE=mamtul LD_PRELOAD=$plugin "$tests" '[log]' 2>&1)"
expect 0 'passed' "$(NK_GGML_DISABLE=all LD_PRELOAD=$plugin "$tests" '[log]' 2>&1)"
