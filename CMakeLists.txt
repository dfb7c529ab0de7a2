# Lets FetchContent and add_subdirectory use the library: Meson builds it, and CMake imports the result under the
# names that find_package(nkernels) gives.
cmake_minimum_required(VERSION 3.18)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  message(FATAL_ERROR "This file serves FetchContent and add_subdirectory. Meson installs nkernels: see docs/install.md.")
endif()
if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "For a cross build, install nkernels with Meson and use find_package: see docs/install.md.")
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS meson.build)
file(STRINGS meson.build version REGEX "^ +version: '" LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(nkernels VERSION ${version} LANGUAGES C CXX)

set(NKERNELS_MESON_OPTIONS "" CACHE STRING "Options for the 'meson setup' of nkernels, with spaces between them")
separate_arguments(options UNIX_COMMAND "${NKERNELS_MESON_OPTIONS}")
find_program(NKERNELS_MESON meson REQUIRED)

# CMake repeats the first step when its command changes, and Meson takes a new compiler only in a new folder.
set(folder "${CMAKE_CURRENT_BINARY_DIR}/meson")
include(ExternalProject)
ExternalProject_Add(nkernels_build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E env "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
    "${NKERNELS_MESON}" setup ${options} "${folder}" <SOURCE_DIR>
  BUILD_COMMAND "${NKERNELS_MESON}" compile -C "${folder}"
  BUILD_ALWAYS TRUE
  BUILD_BYPRODUCTS "${folder}/src/libnkernels.so.${version}" "${folder}/src/libnkernels.a"
  USES_TERMINAL_BUILD TRUE
  INSTALL_COMMAND "")

include(cmake/nkernels-targets.cmake)
nkernels_import("${folder}/src" "${CMAKE_CURRENT_SOURCE_DIR}/include" GLOBAL)
add_dependencies(nkernels::nkernels nkernels_build)
add_dependencies(nkernels::static nkernels_build)
