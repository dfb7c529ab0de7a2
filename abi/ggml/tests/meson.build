# A build with GGML_BACKEND_DL has no CPU backend to link, so it gets no tests.
ggml_libraries = []
foreach name : ['ggml-base', 'ggml-cpu']
  ggml_libraries += cpp.find_library(name, dirs: get_option('llama_build') / 'bin', required: false, disabler: true)
endforeach

ggml_tests = executable(
  'nk-ggml-tests',
  files('graph.cpp', 'nodes_test.cpp'),
  cpp_args: ggml_arguments,
  dependencies: [ggml_libraries, catch_dep, nkernels_dep],
  objects: test_runner.extract_objects('support/main.cpp'),
  include_directories: include_directories('../../../tests'),
)
# Only the test's own process preloads the plug-in, and not Meson's wrappers.
test('ggml', find_program('env'), args: ['LD_PRELOAD=' + ggml_plugin.full_path(), ggml_tests], depends: ggml_plugin, timeout: 300)

other_ggml = shared_library('ggml-other', 'other_ggml.cpp', name_suffix: 'so')
any_commit = shared_library('ggml-any-commit', 'any_commit.cpp', cpp_args: ggml_arguments, name_suffix: 'so')
test(
  'ggml-loading',
  find_program('loading_test.sh'),
  args: [ggml_plugin, ggml_tests, other_ggml, any_commit, get_option('llama_commit')],
)
