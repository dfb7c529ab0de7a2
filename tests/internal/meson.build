# The few things that the C ABI cannot reach: decisions about CPUs and containers other than this one.
internal_tests = static_library(
  'test-internal',
  'quota.cpp',
  'arm/dispatch.cpp',
  architecture == 'x86' ? 'x86/dispatch.cpp' : [],
  include_directories: [source_includes, include_directories('..')],
  dependencies: catch_dep,
  override_options: ['optimization=0'],
)

test('internal', executable(
  'nk-tests-internal',
  link_whole: [internal_tests, test_support, test_runner],
  link_with: nkernels.get_static_lib(),
  dependencies: catch_dep,
), suite: 'unit')
