# Installs the CMake package. Meson's own module for this would make every build of the library need CMake.
cmake_folder = get_option('libdir') / 'cmake' / 'nkernels'

foreach name : ['nkernels-config.cmake', 'nkernels-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
    },
    install_dir: cmake_folder,
    install_tag: 'devel',
  )
endforeach
install_data('nkernels-targets.cmake', install_dir: cmake_folder, install_tag: 'devel')
