bench_sources = files(
  'data.cpp',
  'family_dots.cpp',
  'family_pack.cpp',
  'family_pool.cpp',
  'family_symmetric.cpp',
  'harness.cpp',
  'limits.cpp',
  'main.cpp',
  'x86/probes.cpp',
  'product.cpp',
  'report.cpp',
  'session.cpp',
  'targets.cpp',
  onednn_dep.found() ? 'peer_onednn.cpp' : 'peer_none.cpp',
)

# Optimized in every build type: an unoptimized probe would report a limit that any kernel meets.
nk_bench = executable(
  'nk-bench',
  bench_sources,
  dependencies: [nkernels_dep, onednn_dep, dependency('threads'), meson.get_compiler('cpp').find_library('dl')],
  override_options: ['optimization=2'],
)

test('bench-runs', nk_bench, args: ['--quick', '--json', meson.current_build_dir() / 'quick.json'],
     suite: 'bench', is_parallel: false, timeout: 300)
