# The Catch2 suite, which uses the library through its C ABI alone and runs once on each path.
#   [once]    does not depend on the path, so it has one run of its own
#   [slow]    left out under sanitizers and software models
#   [quick]   these few reach every kernel, and run on each emulated CPU
#   [races]   these run under ThreadSanitizer too
#   [native]  left out under qemu, which ignores memory limits and cannot start threads after a fork

architecture = {'x86_64': 'x86', 'aarch64': 'arm'}[host_machine.cpu_family()]
catch_dep = dependency('catch2', include_type: 'system')
test_dependencies = [catch_dep, dependency('threads')]
test_arguments = ['-ffp-contract=off'] # the reference's norms are summed unfused
test_settings = {'dependencies': [nkernels_headers_dep, test_dependencies], 'cpp_args': test_arguments}

# The loops over elements are all here, so this part is optimized.
test_support = static_library(
  'test-support',
  'reference/attention.cpp',
  'reference/blas.cpp',
  'reference/codec.cpp',
  'reference/compressed.cpp',
  'reference/convolution.cpp',
  'reference/distances.cpp',
  'reference/dots.cpp',
  'reference/encoded.cpp',
  'reference/gguf.cpp',
  'reference/gguf_grids.cpp',
  'reference/layers.cpp',
  'reference/layout.cpp',
  'reference/linalg.cpp',
  'reference/matmul.cpp',
  'reference/matrix.cpp',
  'reference/pack.cpp',
  'reference/sort.cpp',
  'support/attention.cpp',
  'support/attention_steps.cpp',
  'support/attention_typed.cpp',
  'support/buffer.cpp',
  'support/checksum.cpp',
  'support/convolution.cpp',
  'support/edge_values.cpp',
  'support/encoded.cpp',
  'support/float_mode.cpp',
  'support/general.cpp',
  'support/layout.cpp',
  'support/layout_random.cpp',
  'support/matmul.cpp',
  'support/products.cpp',
  'support/random.cpp',
  'support/scarcity.cpp',
  'support/stored.cpp',
  'support/tensor.cpp',
  'support/threads.cpp',
  'support/typed.cpp',
  'support' / architecture / 'float_mode.cpp',
  cpp_pch: 'pch/standard.hpp',
  kwargs: test_settings,
  override_options: ['optimization=2'],
)

# What includes Catch2 is not: optimizing it takes far longer than running it.
test_settings += {'override_options': ['optimization=0']}

test_runner = static_library('test-runner', 'support/expect.cpp', 'support/main.cpp', kwargs: test_settings)

configure_file(
  output: 'fixtures_folder.hpp',
  configuration: {'FIXTURES_FOLDER': '"@0@"'.format(meson.current_source_dir() / 'fixtures')},
)

# A cross build compiles only these files of the suite.
quick_sources = [
  'api/info_test.cpp',
  'ops/attention/steps_test.cpp',
  'ops/attention/strided_test.cpp',
  'ops/attention/values_test.cpp',
  'ops/blas/blas_test.cpp',
  'ops/blas/contract.cpp',
  'ops/blas/integer_test.cpp',
  'ops/convert/convert_test.cpp',
  'ops/distances/accuracy_test.cpp',
  'ops/dots/accuracy_test.cpp',
  'ops/layers/activations_test.cpp',
  'ops/layers/layers_test.cpp',
  'ops/layers/normalize_test.cpp',
  'ops/layers/sigmoid_router_test.cpp',
  'ops/layers/swiglu_test.cpp',
  'ops/layout/layout_test.cpp',
  'ops/layout/refusals.cpp',
  'ops/linalg/accuracy_test.cpp',
  'ops/linalg/calls.cpp',
  'ops/matmul/fast_test.cpp',
  'ops/matmul/products_test.cpp',
  'ops/q_matmul/q_matmul_test.cpp',
  'ops/q_matmul/refusals.cpp',
  'ops/search/assign_test.cpp',
  'ops/search/compressed_test.cpp',
  'ops/search/inverted.cpp',
  'ops/search/ranking.cpp',
  'ops/search/scorer_test.cpp',
  'ops/search/screen_test.cpp',
  'ops/search/search_test.cpp',
  'runtime/pool_test.cpp',
]

job_sources = ['runtime/index_jobs.cpp', 'runtime/job_list.cpp', 'runtime/jobs.cpp', 'runtime/strided_jobs.cpp']

# Not linked to the library, so that the same objects can test other builds of it.
test_suite = static_library(
  'test-suite',
  quick_sources,
  job_sources,
  'api/bad_input_test.cpp',
  'api/bad_typed_test.cpp',
  'api/growth_test.cpp',
  'api/hollow_test.cpp',
  'api/metrics_test.cpp',
  'api/misuse_test.cpp',
  'api/options_test.cpp',
  'api/overlap_test.cpp',
  'api/typed_test.cpp',
  'fixtures/saved_test.cpp',
  'ops/attention/cache_test.cpp',
  'ops/attention/errors_test.cpp',
  'ops/attention/refusals.cpp',
  'ops/distances/edges_test.cpp',
  'ops/dots/codes_test.cpp',
  'ops/dots/edges_test.cpp',
  'ops/dots/same_bits_test.cpp',
  'ops/dots/symmetric_test.cpp',
  'ops/long_sums_test.cpp',
  'ops/kv_cache/history_test.cpp',
  'ops/kv_cache/ledger_test.cpp',
  'ops/matmul/encoded_test.cpp',
  'ops/matmul/errors_test.cpp',
  'ops/matmul/grouped_test.cpp',
  'ops/matmul/refusals.cpp',
  'ops/linalg/behavior_test.cpp',
  'ops/pack/edit_test.cpp',
  'ops/pack/pack_test.cpp',
  'ops/pack/seal_test.cpp',
  'ops/routes_test.cpp',
  'ops/search/lists_test.cpp',
  'ops/search/radius_test.cpp',
  'ops/search/scoring_test.cpp',
  'ops/sort/sort_test.cpp',
  'runtime/cancellation_test.cpp',
  'runtime/families_test.cpp',
  'runtime/limits_test.cpp',
  'runtime/resources_test.cpp',
  cpp_pch: 'support/catch.hpp',
  link_whole: [test_support, test_runner],
  kwargs: test_settings,
)

nk_tests = executable('nk-tests', link_whole: test_suite, dependencies: [nkernels_dep, test_dependencies])
test('once', nk_tests, args: ['[once]'], suite: 'unit', timeout: 600)

# Sanitizers replace the allocator, which the first of these does too and the second reads.
if get_option('b_sanitize') == 'none'
  rationed = executable(
    'nk-tests-rationed',
    'ops/kv_cache/ration_test.cpp',
    'runtime/ration.cpp',
    'runtime/ration_test.cpp',
    objects: test_suite.extract_objects(job_sources),
    link_whole: [test_support, test_runner],
    dependencies: [nkernels_dep, test_dependencies],
    override_options: test_settings['override_options'],
  )
  test('rationed', rationed, suite: 'unit', timeout: 600)
  unload = executable(
    'nk-tests-unload',
    'runtime/unload.cpp',
    link_with: test_support,
    dependencies: [nkernels_headers_dep, dependency('threads')],
    override_options: test_settings['override_options'],
  )
  test('unload', unload, args: nkernels.get_shared_lib(), suite: 'unit', timeout: 600)
endif

executable(
  'nk-tests-quick',
  objects: test_suite.extract_objects(quick_sources),
  link_whole: [test_support, test_runner],
  dependencies: [nkernels_dep, test_dependencies],
)

executable(
  'nk-packs',
  'packs/awkward.cpp',
  'packs/every_pack.cpp',
  'packs/main.cpp',
  link_with: test_support,
  dependencies: [nkernels_dep, test_dependencies],
  override_options: test_settings['override_options'],
)

if onednn_dep.found()
  nk_onednn_tests = executable(
    'nk-onednn-tests',
    'onednn/convolution_test.cpp',
    'onednn/matmul_test.cpp',
    link_whole: [test_support, test_runner],
    dependencies: [nkernels_dep, onednn_dep, test_dependencies],
    override_options: test_settings['override_options'],
  )
endif

foreach path : built_paths
  path_environment = {'NK_ISA': path, 'NK_TEST_PATH': path}
  test(path, nk_tests, args: ['~[once]'], env: path_environment, suite: 'unit', timeout: 600,
       priority: 1) # the long runs start first, so that the cores finish together
  if onednn_dep.found()
    test('onednn-' + path, nk_onednn_tests, env: path_environment, suite: 'onednn', timeout: 600)
  endif
endforeach
