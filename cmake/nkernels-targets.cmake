# Declares the library's two targets, for the installed package and for the root CMakeLists.txt alike.

# nkernels_import(LIBRARIES HEADERS [GLOBAL]) takes the two folders, and reads the version from nkernels_VERSION.
function(nkernels_import libraries headers)
  add_library(nkernels::nkernels SHARED IMPORTED ${ARGN})
  set_target_properties(nkernels::nkernels PROPERTIES
    IMPORTED_LOCATION "${libraries}/libnkernels.so.${nkernels_VERSION}"
    IMPORTED_SONAME "libnkernels.so.${nkernels_VERSION_MAJOR}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")

  # Not REQUIRED, because users of the shared library need no development files of ISA-L.
  find_library(NKERNELS_ISAL_LIBRARY isal DOC "The ISA-L that nkernels::static links")
  # The C++ runtime is named, because a project that enables only C links with the C compiler.
  add_library(nkernels::static STATIC IMPORTED ${ARGN})
  set_target_properties(nkernels::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/libnkernels.a"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_LINK_LIBRARIES "${NKERNELS_ISAL_LIBRARY};stdc++;m;pthread")
endfunction()
