first_product = executable('first_product', 'first_product.c', dependencies: nkernels_dep)

posix = '-D_POSIX_C_SOURCE=200809L' # clock_gettime and mmap

saved_search = executable('saved_search', 'saved_search.c', c_args: posix, dependencies: nkernels_dep)

fashion_mnist = executable(
  'fashion_mnist',
  'fashion_mnist.c',
  'idx.c',
  c_args: posix,
  dependencies: [nkernels_dep, isal_dep],
)

if get_option('tests')
  test(
    'examples',
    find_program('python3'),
    args: [files('test_examples.py'), first_product, saved_search, fashion_mnist],
    timeout: 120,
  )
endif

# These check their own results.
math_dep = meson.get_compiler('c').find_library('m')
foreach name : ['block_sparse_attention', 'graph_index', 'int8_convolution', 'least_squares', 'moe_decode', 'paged_decode']
  example = executable(name, name + '.c', c_args: posix, dependencies: [nkernels_dep, math_dep, dependency('threads')])
  if get_option('tests')
    test(name, example)
  endif
endforeach

# tests/bench/index/graph.py calls the example's functions, to time them in turn with FAISS.
shared_module('graph_index_module', 'graph_index.c', dependencies: nkernels_dep)

# The script runs the compilers itself, so it has no sanitizer's flags and cannot run a cross build's programs.
if get_option('tests') and get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  test(
    'manual',
    find_program('python3'),
    args: [
      files('test_manual.py'),
      nkernels.get_shared_lib(),
      ' '.join(meson.get_compiler('c').cmd_array()),
      ' '.join(cpp.cmd_array()),
    ],
    timeout: 120,
  )
endif
