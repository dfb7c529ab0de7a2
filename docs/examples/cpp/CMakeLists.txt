# Builds against an installed nkernels. If that is not in a standard place, set PKG_CONFIG_PATH or CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.16)
project(first_search LANGUAGES CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(NKERNELS REQUIRED IMPORTED_TARGET nkernels)

add_executable(first_search first_search.cpp)
target_compile_features(first_search PRIVATE cxx_std_17)
target_link_libraries(first_search PRIVATE PkgConfig::NKERNELS)
