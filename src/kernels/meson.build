# Each unit is one instruction set's flags and the kernel files that it improves, from the weakest to the strongest.
integers = ['dots/byte_products', 'dots/small_integer_products', 'matmul/gguf_products', 'matmul/code_products']
integers += 'scorer/byte_scorers'
everything = integers + [
  'convert/element_kernels',
  'convert/transpose_kernels',
  'distances/distance_kernels',
  'dots/float_products',
  'dots/narrow_products',
  'distances/difference_products',
  'dots/bit_products',
  'scorer/bit_scorers',
  'scorer/float_scorers',
  'scorer/ordered_dots',
  'attention/float_attention',
  'rows/row_kernels',
  'rope/rope_kernels',
  'compressed/compressed_kernels',
  'search/assign_kernels',
  'search/search_kernels',
  'layers/layer_kernels',
  'encoded/encoded_kernels',
  'encoded/gguf_kernels',
  'q_matmul/q_matmul_kernels',
  'blas/blas_kernels',
  'linalg/linalg_kernels',
  'blas/integer_blas_kernels',
]
vnni = integers + ['q_matmul/q_matmul_kernels', 'search/assign_kernels']
bits = ['dots/bit_products', 'scorer/bit_scorers']
bf16 = ['dots/bf16_products', 'attention/bf16_attention']

# The table needs one complete unit that every CPU can run. On AArch64, neon is such a unit too.
wanted_paths = get_option('isa')
if host_machine.cpu_family() != 'aarch64' or 'neon' not in wanted_paths
  wanted_paths += 'portable'
endif

kernel_units = [{'name': 'portable', 'path': 'portable', 'flags': ['-DNK_PORTABLE'], 'sets': everything}]
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma', '-mf16c']
  avx512_flags = avx2_flags + ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl']
  kernel_units += [
    {'name': 'avx2', 'path': 'avx2', 'flags': avx2_flags, 'sets': everything},
    {'name': 'avxvnni', 'path': 'avxvnni', 'flags': avx2_flags + ['-mavxvnni'], 'sets': vnni},
    {'name': 'avx512', 'path': 'avx512', 'flags': avx512_flags, 'sets': everything},
    {'name': 'avx512popcount', 'path': 'avx512', 'flags': avx512_flags + ['-mavx512vpopcntdq'], 'sets': bits},
    {'name': 'avx512vnni', 'path': 'avx512vnni', 'flags': avx512_flags + ['-mavx512vnni'], 'sets': vnni},
    {'name': 'avx512bf16', 'path': 'avx512bf16', 'flags': avx512_flags + ['-mavx512bf16'], 'sets': bf16},
    {'name': 'amx', 'path': 'amx', 'flags': avx512_flags, 'sets': ['dots/amx_products']},
  ]
elif host_machine.cpu_family() == 'aarch64'
  kernel_units += [
    {'name': 'neon', 'path': 'neon', 'flags': [], 'sets': everything},
    {'name': 'neondot', 'path': 'neondot', 'flags': ['-march=armv8.2-a+dotprod'], 'sets': integers},
    {'name': 'neonbf16', 'path': 'neonbf16', 'flags': ['-march=armv8.2-a+dotprod+bf16'], 'sets': bf16},
  ]
endif

# Link-time optimization could move one instruction set's code into a function that every CPU runs. Kernels are
# unrolled and vectorized by hand, so -O3 would only take longer.
kernel_options = library_options + ['b_lto=false', 'optimization=' + (optimization == '3' ? '2' : optimization)]
# gcc's early code motion hoists a whole round's loads above its arithmetic, and then spills the sums.
kernel_arguments = library_arguments + cpp.get_supported_arguments('-fno-tree-ter', '-fno-tree-pre', '-fno-schedule-insns')
if host_machine.cpu_family() == 'x86_64'
  kernel_arguments += cpp.get_supported_arguments('-fno-schedule-insns2')
  # On Skylake a loop whose branch touches a 32-byte boundary is decoded anew each turn, which costs a fifth of its speed.
  kernel_arguments += cpp.first_supported_argument('-Wa,-mbranches-within-32B-boundaries', '-mbranches-within-32B-boundaries')
endif

built_paths = []
built_units = []
kernel_libraries = {}
set_declarations = []
set_addresses = []
foreach unit : kernel_units
  if unit['path'] not in wanted_paths
    continue
  endif
  if unit['path'] not in built_paths
    built_paths += unit['path']
  endif
  sources = []
  foreach set : unit['sets']
    sources += files(set + '.cpp')
    symbol = set.split('/')[-1] # each file exports one KernelSet, named as the file is
    set_declarations += 'namespace @0@ { extern const KernelSet @1@; }'.format(unit['name'], symbol)
    set_addresses += '&@0@::@1@'.format(unit['name'], symbol)
  endforeach
  built_units += unit + {'sources': sources}
  kernel_libraries += {
    unit['name']: static_library(
      'kernels_' + unit['name'],
      sources,
      cpp_args: kernel_arguments + unit['flags'] + ['-DNK_ISA=' + unit['name']],
      include_directories: source_includes,
      override_options: kernel_options,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    ),
  }
endforeach
