# The Python package. The build folder's abi/python can go on PYTHONPATH; a wheel takes what is tagged python-runtime.
python = import('python').find_installation(get_option('python_interpreter'))

python_folders = run_command(
  python,
  '-c',
  'import nanobind, numpy; print(nanobind.__path__[0], numpy.get_include(), sep="\\n")',
  check: true,
).stdout().strip().split('\n')
nanobind_folder = python_folders[0]

# As arguments, since Meson refuses an absolute include folder inside the source tree, where an environment may be.
python_dependencies = [
  declare_dependency(compile_args: ['-isystem' + nanobind_folder / 'include', '-isystem' + python_folders[1]]),
  python.dependency(include_type: 'system'),
]

# The flags are those that nb_combined.cpp asks for.
nanobind_library = static_library(
  'nanobind',
  configure_file(input: nanobind_folder / 'src/nb_combined.cpp', output: 'nb_combined.cpp', copy: true),
  cpp_args: [
    '-isystem' + nanobind_folder / 'src',
    '-isystem' + nanobind_folder / 'ext/robin_map/include',
    '-DNDEBUG',
    '-DNB_COMPACT_ASSERTIONS',
    '-fno-strict-aliasing',
    '-ffunction-sections',
    '-fdata-sections',
  ],
  dependencies: python_dependencies,
  gnu_symbol_visibility: 'hidden',
)

module_sources = files(
  'src/attention.cpp',
  'src/blas.cpp',
  'src/call.cpp',
  'src/encoded.cpp',
  'src/index.cpp',
  'src/key_store.cpp',
  'src/layers.cpp',
  'src/layout.cpp',
  'src/linalg.cpp',
  'src/mapping.cpp',
  'src/matmul.cpp',
  'src/messages.cpp',
  'src/module.cpp',
  'src/names.cpp',
  'src/operand.cpp',
  'src/pack.cpp',
  'src/pages.cpp',
  'src/products.cpp',
  'src/q_matmul.cpp',
  'src/rope.cpp',
  'src/search.cpp',
  'src/sort.cpp',
  'src/stack.cpp',
  'src/store.cpp',
  'src/tensor.cpp',
  'src/tile.cpp',
  'src/torch_operators.cpp',
  'src/torch_tensor.cpp',
  'src/traps.cpp',
)

subdir('nkernels')
