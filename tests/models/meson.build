# The suite on paths that this CPU may lack. The modelled objects come before the static library on the linker's
# command line, so the real ones are never pulled in. The amx unit is the real one: its instructions trap into a model.
if host_machine.cpu_family() != 'x86_64'
  subdir_done()
endif

base_flags = {'avxvnni': avx2_flags, 'avx512popcount': avx512_flags, 'avx512vnni': avx512_flags, 'avx512bf16': avx512_flags}
modelled_objects = []
modelled_runs = {}
quick = '~[slow]~[once]'
foreach unit : built_units
  if unit['name'] not in base_flags
    continue
  endif
  modelled_objects += static_library(
    'model_' + unit['name'],
    unit['sources'],
    cpp_args: kernel_arguments + base_flags[unit['name']] + [
      '-DNK_ISA=' + unit['name'],
      '-DMODEL_' + unit['name'],
      '-include', meson.current_source_dir() / 'x86' / 'instructions.hpp',
    ],
    include_directories: source_includes,
    override_options: ['optimization=1', 'b_lto=false'],
  )
  if unit['path'] != 'avxvnni'
    modelled_runs = {unit['path']: quick} # the strongest AVX-512 path includes the others
  endif
endforeach

# Two paths repeat only the tests that reach their own kernels. To Catch2, a comma means "or".
product_tags = ['[dots]', '[distances]', '[symmetric]', '[search]', '[matmul]', '[q_matmul]', '[i64]']
products = (quick + ',').join(product_tags) + quick
foreach path, selection : {'avxvnni': products, 'amx': products + ',[matrix-unit]'}
  if path in built_paths
    modelled_runs += {path: selection}
  endif
endforeach
if modelled_runs.keys().length() == 0
  subdir_done()
endif

modelled_objects += [
  static_library('model_avx2', 'x86/avx2.cpp', cpp_args: avx2_flags),
  static_library('model_avx512', 'x86/avx512.cpp', 'x86/matrix_unit.cpp', cpp_args: avx512_flags),
  static_library('model_cpu', 'x86/detect.cpp', 'x86/tile_traps.cpp', include_directories: source_includes),
]
modelled = executable(
  'nk-tests-modelled',
  'x86/matrix_unit_test.cpp',
  include_directories: include_directories('..'),
  link_whole: [test_suite, modelled_objects],
  link_with: nkernels.get_static_lib(),
  link_args: '-Wl,--wrap=sigaction',
  kwargs: test_settings,
)
foreach path, selection : modelled_runs
  test('modelled-' + path, modelled, args: [selection], timeout: 600, priority: 2,
       env: {'NK_ISA': path, 'NK_TEST_PATH': path})
endforeach
