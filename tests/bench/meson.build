bench_sources = files(
  'data.cpp',
  'family_cast.cpp',
  'family_distances.cpp',
  'family_dots.cpp',
  'family_pack.cpp',
  'family_pool.cpp',
  'family_saved.cpp',
  'family_search.cpp',
  'family_symmetric.cpp',
  'family_types.cpp',
  'harness.cpp',
  'limits.cpp',
  'main.cpp',
  'product.cpp',
  'report.cpp',
  'searcher.cpp',
  'session.cpp',
  'targets.cpp',
  'worker.cpp',
  onednn_dep.found() ? 'peer_onednn.cpp' : 'peer_none.cpp',
)

# Optimized in every build type: an unoptimized probe would report a limit that any kernel meets.
bench_probes = static_library('bench_probes', 'x86/probes.cpp', override_options: ['optimization=2'])

# The rest only makes data and calls, and compiles faster so.
nk_bench = executable(
  'nk-bench',
  bench_sources,
  dependencies: [nkernels_dep, onednn_dep, dependency('threads'), meson.get_compiler('cpp').find_library('dl')],
  link_with: bench_probes,
  override_options: ['optimization=1'],
)

test('bench-runs', nk_bench, args: ['--quick', '--json', meson.current_build_dir() / 'quick.json'],
     suite: 'bench', is_parallel: false, timeout: 300)
