// Stands in for a ggml of our version whose CPU backend is not loaded yet. The environment gives its commit.
#include <cstdlib>
#include <ggml-version.h>
#include <ggml.h>

const char *ggml_version() { return GGML_VERSION; }

const char *ggml_commit() { return std::getenv("COMMIT"); }

const char *ggml_op_name(ggml_op operation) {
    return operation == GGML_OP_MUL_MAT_ID ? "MUL_MAT_ID" : "FLASH_ATTN_EXT";
}
