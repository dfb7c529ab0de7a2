# The C++ wrapper, in the oldest standard that it supports. It runs on one path: the kernels have their own tests.
wrapper_tests = static_library(
  'test-wrapper',
  'attention_test.cpp',
  'compressed_test.cpp',
  'index_test.cpp',
  'layout_test.cpp',
  'matmul_test.cpp',
  'operations_test.cpp',
  'owners_test.cpp',
  'tensors_test.cpp',
  include_directories: include_directories('..'),
  cpp_pch: '../support/catch.hpp',
  dependencies: [nkernels_headers_dep, test_dependencies],
  override_options: ['optimization=0', 'cpp_std=c++17'],
)

test('cpp', executable(
  'nk-tests-cpp',
  link_whole: [wrapper_tests, test_support, test_runner],
  dependencies: [nkernels_dep, test_dependencies],
), suite: 'unit')
