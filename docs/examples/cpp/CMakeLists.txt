# Builds against an installed nkernels. If that is not in a standard place, name its prefix in CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.16)
project(first_search LANGUAGES CXX)

find_package(nkernels 1.0 CONFIG REQUIRED)

add_executable(first_search first_search.cpp)
target_compile_features(first_search PRIVATE cxx_std_17)
target_link_libraries(first_search PRIVATE nkernels::nkernels)
