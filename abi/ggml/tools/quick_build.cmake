# Included into llama.cpp's build by `tools/dev llama`. Most of that build's time goes to code that parses arguments,
# serves HTTP or describes a model's graph, so that code is compiled without optimization. ggml and the core of
# llama.cpp, which are all that a benchmark times, keep their usual flags.
function(nk_skip_optimization)
  foreach(target llama-common server-context llama-server-impl cpp-httplib mtmd)
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE -O0)
    endif()
  endforeach()
  file(GLOB models "${PROJECT_SOURCE_DIR}/src/models/*.cpp")
  set_source_files_properties(${models} TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O0)
endfunction()

if(PROJECT_NAME STREQUAL "llama.cpp")
  cmake_language(DEFER CALL nk_skip_optimization)
endif()
