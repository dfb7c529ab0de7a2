// Stands in for a ggml of another version. The plug-in must call nothing in it but ggml_version.
#include <cstdlib>

extern "C" const char *ggml_version() { return "0.0.1"; }

extern "C" void ggml_backend_cpu_reg() { std::abort(); }
