source_includes = [public_includes, include_directories('.')]

# Contraction would let the compiler fuse some multiply-adds and not others, and results would depend on the tile.
# Fast math, from CXXFLAGS or a parent project, would also drop the tests for NaN and the roundings by addition.
library_arguments = ['-fno-exceptions', '-fno-rtti', '-fno-fast-math', '-fno-math-errno', '-ffp-contract=off']

# A parent project's options replace our defaults, and its debug build would leave the kernels tens of times slower.
optimization = meson.is_subproject() ? '3' : get_option('optimization')
if optimization not in ['0', 'g'] and get_option('b_sanitize') == 'none'
  library_arguments += '-DNDEBUG'
endif
library_options = ['cpp_std=c++20', 'unity=off']

subdir('kernels')

built_source = configure_file(
  input: 'dispatch/built.cpp.in',
  output: 'built.cpp',
  configuration: {
    'DECLARATIONS': '\n'.join(set_declarations),
    'SETS': ', '.join(set_addresses),
    'PATHS': '"' + '", "'.join(built_paths) + '"',
  },
)

if host_machine.system() != 'linux'
  error('nkernels runs on Linux. A port to ' + host_machine.system() + ' must implement src/runtime/system.hpp')
elif host_machine.cpu_family() == 'x86_64'
  architecture_sources = files('runtime/x86/cpu.cpp', 'runtime/x86/cpuid.cpp', 'runtime/linux/x86/cpu.cpp')
  detection_source = files('runtime/linux/x86/detect.cpp')
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  architecture_sources = files('runtime/arm/cpu.cpp', 'runtime/linux/arm/cpu.cpp')
  detection_source = files('runtime/linux/arm/detect.cpp')
else
  error('nkernels runs on x86-64 and little-endian AArch64, but not on ' + host_machine.cpu_family())
endif

core_sources = architecture_sources + built_source + files(
  'api/accesses.cpp',
  'api/arguments.cpp',
  'api/attention.cpp',
  'api/attention_arguments.cpp',
  'api/attention_pack.cpp',
  'api/attention_strided.cpp',
  'api/blas.cpp',
  'api/blas_typed.cpp',
  'api/call.cpp',
  'api/compressed.cpp',
  'api/edit.cpp',
  'api/encoded.cpp',
  'api/info.cpp',
  'api/kv_cache.cpp',
  'api/kv_ledger.cpp',
  'api/layers.cpp',
  'api/layout.cpp',
  'api/layout_copy.cpp',
  'api/linalg.cpp',
  'api/matmul.cpp',
  'api/matrix.cpp',
  'api/metrics.cpp',
  'api/operand.cpp',
  'api/pack.cpp',
  'api/products.cpp',
  'api/q_matmul.cpp',
  'api/rope.cpp',
  'api/scorer.cpp',
  'api/search.cpp',
  'api/search_arguments.cpp',
  'api/search_lists.cpp',
  'api/search_radius.cpp',
  'api/sort.cpp',
  'api/status.cpp',
  'api/tensors.cpp',
  'api/threads.cpp',
  'api/tile.cpp',
  'api/typed.cpp',
  'api/view.cpp',
  'base/status.cpp',
  'dispatch/paths.cpp',
  'dispatch/table.cpp',
  'dispatch/tuning.cpp',
  'ops/attention/attend.cpp',
  'ops/attention/attender.cpp',
  'ops/attention/gatherer.cpp',
  'ops/attention/key_parts.cpp',
  'ops/attention/key_tile.cpp',
  'ops/attention/mask.cpp',
  'ops/attention/merge.cpp',
  'ops/attention/pack.cpp',
  'ops/attention/store.cpp',
  'ops/blas/algebra.cpp',
  'ops/blas/integer.cpp',
  'ops/blas/integer_gemm.cpp',
  'ops/blas/multiply.cpp',
  'ops/blas/real.cpp',
  'ops/compressed/compress.cpp',
  'ops/compressed/queries.cpp',
  'ops/convert/blocks.cpp',
  'ops/convert/convert.cpp',
  'ops/distances/distances.cpp',
  'ops/distances/finisher.cpp',
  'ops/distances/repair.cpp',
  'ops/dots/driver.cpp',
  'ops/dots/in_place.cpp',
  'ops/dots/plan.cpp',
  'ops/dots/schedule.cpp',
  'ops/dots/writer.cpp',
  'ops/encoded/encoded.cpp',
  'ops/encoded/format.cpp',
  'ops/encoded/pack.cpp',
  'ops/encoded/pieces.cpp',
  'ops/encoded/quantizer.cpp',
  'ops/kv_cache/ledger.cpp',
  'ops/kv_cache/plan.cpp',
  'ops/kv_cache/sequences.cpp',
  'ops/layers/elementwise.cpp',
  'ops/layers/norm.cpp',
  'ops/layers/router.cpp',
  'ops/layers/sigmoid_router.cpp',
  'ops/layers/softmax.cpp',
  'ops/layout/layout.cpp',
  'ops/layout/lowering.cpp',
  'ops/layout/nest.cpp',
  'ops/layout/overlap.cpp',
  'ops/layout/queries.cpp',
  'ops/layout/transfer.cpp',
  'ops/linalg/bidiagonal.cpp',
  'ops/linalg/divide.cpp',
  'ops/linalg/linalg.cpp',
  'ops/linalg/orthogonal.cpp',
  'ops/linalg/reflectors.cpp',
  'ops/linalg/secular.cpp',
  'ops/linalg/solve.cpp',
  'ops/linalg/triangular.cpp',
  'ops/matmul/adapters.cpp',
  'ops/matmul/epilogue.cpp',
  'ops/matmul/grouped.cpp',
  'ops/matmul/matmul.cpp',
  'ops/matmul/multiplier.cpp',
  'ops/matmul/rounded_driver.cpp',
  'ops/matmul/row_driver.cpp',
  'ops/pack/edit.cpp',
  'ops/pack/frame.cpp',
  'ops/pack/layout.cpp',
  'ops/pack/pack.cpp',
  'ops/pack/panels.cpp',
  'ops/partition.cpp',
  'ops/q_matmul/convolve.cpp',
  'ops/q_matmul/convolver.cpp',
  'ops/q_matmul/filters.cpp',
  'ops/q_matmul/requantizer.cpp',
  'ops/q_matmul/window.cpp',
  'ops/rope/rope.cpp',
  'ops/seal/kinds.cpp',
  'ops/seal/seal.cpp',
  'ops/search/assign.cpp',
  'ops/search/best.cpp',
  'ops/search/candidate_lists.cpp',
  'ops/search/candidates.cpp',
  'ops/search/centroids.cpp',
  'ops/search/keeper.cpp',
  'ops/search/lists.cpp',
  'ops/search/maxsim.cpp',
  'ops/search/merge.cpp',
  'ops/search/radius.cpp',
  'ops/search/rescorer.cpp',
  'ops/search/scan.cpp',
  'ops/search/screen.cpp',
  'ops/search/search.cpp',
  'ops/search/selector.cpp',
  'ops/search/signs.cpp',
  'ops/sort/sort.cpp',
  'ops/tile/tiles.cpp',
  'runtime/linux/quota.cpp',
  'runtime/linux/system.cpp',
  'runtime/pool.cpp',
  'runtime/scratch.cpp',
  'runtime/work.cpp',
)

isal_dep = dependency('libisal')
library_dependencies = [dependency('threads'), isal_dep]
version_script = meson.project_source_root() / 'abi' / 'nkernels.map'

kernel_objects = []
foreach name, kernels : kernel_libraries
  kernel_objects += kernels.extract_all_objects(recursive: false)
endforeach

# Calls between our own nk_* functions bind locally: NumKong exports some of the same names.
nkernels = both_libraries(
  'nkernels',
  core_sources + detection_source,
  objects: kernel_objects,
  cpp_args: library_arguments + ['-fno-semantic-interposition', '-DNK_VERSION="@0@"'.format(meson.project_version())],
  include_directories: source_includes,
  dependencies: library_dependencies,
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-Bsymbolic'],
  link_depends: version_script,
  override_options: library_options + ['optimization=' + optimization],
  version: meson.project_version(),
  install: true,
)
