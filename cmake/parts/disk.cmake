# xxHash checksums scratch files. It is compiled in from its header, so nothing more is linked.
find_path(XXHASH_INCLUDE_DIR xxhash.h HINTS ENV CPATH REQUIRED)
target_include_directories(milu_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# The tests preload this, and find it beside milu. It has no sanitizers, so any program can load it.
if(MILU_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_library(network_disk MODULE tests/support/preload/network_disk.c)
  target_compile_definitions(network_disk PRIVATE _GNU_SOURCE)
  set_target_properties(network_disk PROPERTIES C_VISIBILITY_PRESET default)
endif()
