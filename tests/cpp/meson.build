# The C++ wrapper, in the oldest standard that it supports. It runs on one path: the kernels have their own tests.
test('cpp', executable(
  'nk-tests-cpp',
  'attention_test.cpp',
  'layout_test.cpp',
  'matmul_test.cpp',
  'operations_test.cpp',
  'owners_test.cpp',
  include_directories: include_directories('..'),
  link_whole: [test_support, test_runner],
  dependencies: [catch_dep, nkernels_dep, dependency('threads')],
  override_options: ['optimization=0', 'cpp_std=c++17'],
))
