ggml_prefix = get_option('ggml_prefix')
ggml_dep = []
if ggml_prefix != ''
  ggml_dep = declare_dependency(
    dependencies: [cpp.find_library('ggml-base', dirs: ggml_prefix / 'lib'),
                   cpp.find_library('ggml-cpu', dirs: ggml_prefix / 'lib')],
    compile_args: ['-isystem', ggml_prefix / 'include'],
    # With the new tags, LD_LIBRARY_PATH comes first, and can choose a build for another instruction set.
    link_args: ['-Wl,--enable-new-dtags', '-Wl,-rpath,' + ggml_prefix / 'lib'],
  )
endif

bench_sources = files(
  '../reference/codec.cpp',
  '../reference/gguf.cpp',
  '../reference/gguf_grids.cpp',
  'attender.cpp',
  'attention_problem.cpp',
  'data.cpp',
  'encoded.cpp',
  'family_append.cpp',
  'family_attention.cpp',
  'family_blas.cpp',
  'family_cast.cpp',
  'family_cliffs.cpp',
  'family_convolution.cpp',
  'family_cores.cpp',
  'family_crowded.cpp',
  'family_distances.cpp',
  'family_dots.cpp',
  'family_fused.cpp',
  'family_gather.cpp',
  'family_gguf.cpp',
  'family_index.cpp',
  'family_layers.cpp',
  'family_linalg.cpp',
  'family_moe.cpp',
  'family_pack.cpp',
  'family_paths.cpp',
  'family_pool.cpp',
  'family_q_matmul.cpp',
  'family_rope.cpp',
  'family_saved.cpp',
  'family_scaled.cpp',
  'family_scorer.cpp',
  'family_search.cpp',
  'family_sort.cpp',
  'family_stack.cpp',
  'family_symmetric.cpp',
  'family_types.cpp',
  'growth.cpp',
  'harness.cpp',
  'limits.cpp',
  'main.cpp',
  'multiplier.cpp',
  'product.cpp',
  'report.cpp',
  'requantizer.cpp',
  'searcher.cpp',
  'session.cpp',
  'targets.cpp',
  'tensor.cpp',
  'tensor_problem.cpp',
  'turns.cpp',
  'worker.cpp',
  onednn_dep.found() ? 'peer_onednn.cpp' : 'peer_none.cpp',
  ggml_prefix != '' ? ['ggml_graph.cpp', 'peer_ggml.cpp', 'peer_ggml_matmul.cpp'] : 'peer_ggml_none.cpp',
)

# Optimized in every build type: an unoptimized probe would report a limit that any kernel meets.
bench_probes = static_library(
  'bench_probes',
  host_machine.cpu_family() == 'aarch64' ? 'arm/probes.cpp' : 'x86/probes.cpp',
  override_options: ['optimization=2'],
)

# The loop that a user would write, compiled as well as the compiler can: it may reorder the sum to fill its vectors.
bench_plain_loop = static_library(
  'bench_plain_loop',
  host_machine.cpu_family() == 'aarch64' ? 'arm/plain_loop.cpp' : 'x86/plain_loop.cpp',
  cpp_args: '-ffast-math',
  override_options: ['optimization=3'],
)

# The rest only makes data and calls, and compiles faster so.
nk_bench = executable(
  'nk-bench',
  bench_sources,
  include_directories: '..',
  dependencies: [nkernels_dep, onednn_dep, ggml_dep, dependency('threads'), cpp.find_library('dl')],
  link_with: [bench_probes, bench_plain_loop],
  override_options: ['optimization=1'],
  cpp_pch: '../pch/standard.hpp',
)

test('bench-runs', nk_bench, args: ['--quick', '--json', meson.current_build_dir() / 'quick.json'],
     suite: 'bench', is_parallel: false, timeout: 300)
test('bench-chart', find_program('python3'), args: files('../../tools/test_draw_chart.py'), suite: 'bench')
