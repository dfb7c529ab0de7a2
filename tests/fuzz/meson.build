# The fuzz targets, with a seeded driver for any build, and with libFuzzer for the one that `tools/dev fuzz` makes.
fuzz_targets = static_library(
  'fuzz-targets',
  'checks.cpp',
  'harness.cpp',
  'layouts.cpp',
  'make_pack.cpp',
  'offsets.cpp',
  'packs.cpp',
  'use_attention.cpp',
  'use_edits.cpp',
  'use_lists.cpp',
  'use_radius.cpp',
  'use_strided.cpp',
  'use_whole.cpp',
  'use_with_ids.cpp',
  include_directories: '..',
  dependencies: nkernels_headers_dep,
  override_options: ['optimization=g'],
)

test(
  'fuzz-seeded',
  executable('nk-fuzz-seeded', 'seeded.cpp', link_with: fuzz_targets, dependencies: nkernels_dep),
  args: ['2000'],
  env: {'ASAN_OPTIONS': 'max_allocation_size_mb=64'},
  suite: 'fuzz',
  timeout: 120,
)

executable(
  'nk-fuzz',
  'libfuzzer.cpp',
  link_with: [fuzz_targets, nkernels.get_static_lib()],
  link_args: '-fsanitize=fuzzer',
  dependencies: nkernels_headers_dep,
  build_by_default: false,
)
