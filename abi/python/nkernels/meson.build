# The module exports none of the library's symbols, so it can share a process with another libnkernels or NumKong.
python_module = python.extension_module(
  '_core',
  module_sources,
  cpp_args: '-DNDEBUG',
  cpp_pch: '../pch/system.hpp',
  dependencies: [python_dependencies, nkernels_headers_dep, library_dependencies],
  link_with: [nanobind_library, nkernels.get_static_lib()],
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--gc-sections'],
  install: true,
  install_tag: 'python-runtime',
  subdir: 'nkernels',
)
alias_target('python', python_module)

package_files = [
  '__init__.py',
  '__main__.py',
  '_attention.py',
  '_attention_pack.py',
  '_batches.py',
  '_codes.py',
  '_core.pyi',
  '_dynamo.py',
  '_encoded.py',
  '_errors.py',
  '_files.py',
  '_format.py',
  '_heads.py',
  '_inputs.py',
  '_layers.py',
  '_layout.py',
  '_matmul.py',
  '_paged_cache.py',
  '_partitioning.py',
  '_plain_cache.py',
  '_q_conv2d.py',
  '_q_matmul.py',
  '_rope.py',
  '_saving.py',
  '_sorting.py',
  '_stacks.py',
  '_tensors.py',
  '_traps.py',
  '_types.py',
  'blas.py',
  'blas.pyi',
  'dask.py',
  'linalg.py',
  'py.typed',
  'tile.py',
  'tile.pyi',
]
python.install_sources(package_files, pure: false, subdir: 'nkernels', install_tag: 'python-runtime')
foreach name : package_files
  configure_file(input: name, output: name, copy: true)
endforeach

subdir('torch')
