# Compiler settings that every target shares.
add_library(milu_flags INTERFACE)
target_compile_definitions(milu_flags INTERFACE _GNU_SOURCE MILU_VERSION="${PROJECT_VERSION}")
target_include_directories(milu_flags INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# Exact arithmetic in doubles needs every rounding to be where the source puts it.
set(c_flags -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wstrict-prototypes
            -Wmissing-prototypes -Wvla)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES) # inside a project that chose none
  list(APPEND c_flags -O3)
endif()
if(WIN32)
  # GCC keeps the stack aligned to only 16 bytes here, yet spills vectors with aligned moves.
  list(APPEND c_flags -Wa,-muse-unaligned-vector-move)
  # Otherwise data is reached through pointers that the linker merges by name, and those that
  # libmilu.a hides would displace a program's own.
  list(APPEND c_flags -mcmodel=small)
endif()
if(MILU_WERROR)
  list(APPEND c_flags -Werror)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang") # a loop left unvectorised is still right
    list(APPEND c_flags -Wno-error=pass-failed)
  endif()
endif()
if(MILU_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  if(MILU_SANITIZE STREQUAL "thread")
    set(sanitizers -fsanitize=thread)
  endif()
  list(APPEND c_flags ${sanitizers} -fno-sanitize-recover=all -g1)
  target_link_options(milu_flags INTERFACE ${sanitizers})
endif()
target_compile_options(milu_flags INTERFACE ${c_flags})

# Finds a C library as the target milu::NAME. The arguments after the header are its file names,
# best first. CPATH and LIBRARY_PATH count, because environment modules set them.
function(milu_find name header)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} HINTS ENV CPATH)
  find_library(${prefix}_LIBRARY NAMES ${ARGN} HINTS ENV LIBRARY_PATH)
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "${header} or its library is missing; install lib${name}-dev (Debian, "
                        "Ubuntu) or ${name}-devel (Fedora), or use scripts/run")
  endif()
  add_library(milu::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(milu::${name} PROPERTIES IMPORTED_LOCATION ${${prefix}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
endfunction()

if(WIN32)
  set(other_system linux)
else()
  set(other_system windows)
endif()

# Collects the C files under the given folders of src/, but for those in os/${other_system}. A file
# named *_avx2.c, *_avx512.c, *_ifma.c or *_neon.c is built for that instruction set, and only on
# its architecture. Folders named opencl are built only with OpenCL.
function(milu_sources result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE c_files)
  file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${c_files})
  if(NOT MILU_HAVE_OPENCL)
    list(FILTER sources EXCLUDE REGEX "/opencl/")
  endif()
  list(FILTER sources EXCLUDE REGEX "/os/${other_system}/")
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(FILTER sources EXCLUDE REGEX "_(avx2|avx512|ifma)\\.c$")
  endif()
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    list(FILTER sources EXCLUDE REGEX "_neon\\.c$")
  endif()
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
  set(avx2 -mavx2 -mfma -mbmi2)
  set(avx512 ${avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
  set(ifma ${avx512} -mavx512ifma)
  set(neon -g1) # bench/neon.py names the loops by their line tables
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC's early scheduling and its forwarding of expressions lengthen the lives of vectors until
    # they spill. A butterfly whose loop still tests for twiddles copies its points at the join.
    list(APPEND neon -fno-schedule-insns -fno-tree-ter -fira-loop-pressure
                     --param=max-unswitch-insns=400)
  endif()
  foreach(source IN LISTS sources)
    if(source MATCHES "_(avx2|avx512|ifma|neon)\\.c$")
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${CMAKE_MATCH_1}}")
    endif()
    if(source MATCHES "/leaf/kernel_neon\\.c$") # it has registers to spare, and gains by scheduling
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -g1)
    endif()
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
