# The llama.cpp plug-in. It needs ggml's private headers, so it is built against the user's own source and build.
fs = import('fs')
ggml_source = get_option('llama_source') / 'ggml'
ggml_build = get_option('llama_build') / 'ggml'
if not fs.is_absolute(ggml_source) or not fs.is_file(ggml_source / 'src/ggml-cpu/traits.h')
  error('llama_source must be the absolute path of a llama.cpp checkout, but there is no', ggml_source / 'src/ggml-cpu/traits.h')
endif
if not fs.is_absolute(ggml_build) or not fs.is_file(ggml_build / 'src/ggml-version.h')
  error('llama_build must be the absolute path of its CMake build, but there is no', ggml_build / 'src/ggml-version.h')
endif

ggml_arguments = []
foreach folder : [ggml_source / 'include', ggml_source / 'src', ggml_source / 'src/ggml-cpu', ggml_build / 'src']
  ggml_arguments += '-isystem' + folder
endforeach

# It links no ggml, so that any process can load it, and it holds a hidden copy of the library.
ggml_plugin = shared_module(
  'ggml-nkernels',
  files('attention.cpp', 'host.cpp', 'matmul.cpp', 'plugin.cpp', 'weights.cpp'),
  cpp_args: ggml_arguments + ['-fno-rtti', '-DNK_LLAMA_COMMIT="@0@"'.format(get_option('llama_commit'))],
  dependencies: [nkernels_headers_dep, dependency('dl'), library_dependencies],
  link_with: nkernels.get_static_lib(),
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--no-undefined', '-Wl,-z,nodelete'],
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['cpp_std=c++20'],
  install: true,
)

if get_option('tests')
  subdir('tests')
endif
