# The run path finds the library under any prefix, without ldconfig.
executable(
  'nk-info',
  'nk-info.c',
  dependencies: nkernels_dep,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
