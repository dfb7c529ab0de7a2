project(
  'nkernels',
  ['c', 'cpp'],
  version: '1.1.0',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'c_std=c99', 'cpp_std=c++20', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
public_includes = include_directories('include')

subdir('src')

nkernels_headers_dep = declare_dependency(include_directories: public_includes)
nkernels_dep = declare_dependency(link_with: nkernels.get_shared_lib(), dependencies: nkernels_headers_dep)
nkernels_static_dep = declare_dependency(link_with: nkernels.get_static_lib(), dependencies: nkernels_headers_dep)
# The first of these also answers a parent project that does not say which kind it wants.
meson.override_dependency('nkernels', nkernels_dep, static: false)
meson.override_dependency('nkernels', nkernels_static_dep, static: true)

install_subdir('include/nkernels', install_dir: get_option('includedir'), install_tag: 'devel')
configure_file(
  input: 'pkgconfig/nkernels.pc.in',
  output: 'nkernels.pc',
  configuration: {
    'PREFIX': get_option('prefix'),
    'INCLUDEDIR': '${prefix}' / get_option('includedir'),
    'LIBDIR': '${prefix}' / get_option('libdir'),
    'VERSION': meson.project_version(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)
subdir('cmake')

if get_option('tests') or get_option('benchmarks')
  # oneDNN installs no pkg-config file.
  onednn_prefix = get_option('onednn_prefix')
  if onednn_prefix == ''
    onednn_dep = cpp.find_library('dnnl', has_headers: 'dnnl.hpp', required: get_option('onednn'))
  else
    onednn_dep = declare_dependency(
      dependencies: cpp.find_library('dnnl', dirs: onednn_prefix / 'lib'),
      compile_args: ['-isystem', onednn_prefix / 'include'],
      # The prefix may bring a newer C++ runtime than the compiler's, which the loader then finds there.
      link_args: ['-Wl,-rpath,' + onednn_prefix / 'lib', '-Wl,--allow-shlib-undefined'],
    )
  endif
endif

subdir('tools')
if get_option('python')
  subdir('abi/python')
endif
if get_option('examples') or get_option('tests')
  subdir('docs/examples')
endif
if get_option('tests')
  subdir('tests')
  subdir('tests/cpp')
  subdir('tests/internal')
  subdir('tests/fuzz')
  # Under sanitizers the software models take too long to compile and run.
  if get_option('b_sanitize') == 'none'
    subdir('tests/models')
  endif
  subdir('tests/install')
endif
if get_option('llama_source') != '' or get_option('llama_build') != ''
  subdir('abi/ggml')
endif
if get_option('benchmarks')
  subdir('tests/bench')
endif
