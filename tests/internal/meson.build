# The few things that the C ABI cannot reach: decisions about CPUs and containers other than this one.
test('internal', executable(
  'nk-tests-internal',
  'quota.cpp',
  'x86/dispatch.cpp',
  include_directories: [source_includes, include_directories('..')],
  link_whole: [test_support, test_runner],
  link_with: nkernels.get_static_lib(),
  dependencies: catch_dep,
  override_options: ['optimization=0'],
))
