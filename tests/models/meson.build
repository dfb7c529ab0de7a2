# The suite on paths that this CPU may lack. The modelled objects come before the static library on the linker's
# command line, so the real ones are never pulled in.
modelled_objects = []
modelled_path = ''
foreach unit : built_units
  if unit['name'] in ['avx512popcount', 'avx512vnni', 'avx512bf16']
    modelled_path = unit['path']
    modelled_objects += static_library(
      'model_' + unit['name'],
      unit['sources'],
      cpp_args: kernel_arguments + avx512_flags + [
        '-DNK_ISA=' + unit['name'],
        '-DMODEL_' + unit['name'],
        '-include', meson.current_source_dir() / 'x86' / 'instructions.hpp',
      ],
      include_directories: source_includes,
      override_options: ['optimization=1', 'b_lto=false'],
    )
  endif
endforeach

if modelled_path != ''
  modelled_objects += static_library('model_instructions', 'x86/instructions.cpp', cpp_args: avx512_flags)
  modelled = executable(
    'nk-tests-modelled',
    'x86/detect.cpp',
    include_directories: source_includes,
    link_whole: [test_suite, modelled_objects],
    link_with: nkernels.get_static_lib(),
    dependencies: test_dependencies,
  )
  test('modelled-' + modelled_path, modelled, args: ['~[slow]~[once]'], timeout: 600, priority: 2,
       env: {'NK_ISA': modelled_path, 'NK_TEST_PATH': modelled_path})
endif
