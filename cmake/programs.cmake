# The libraries of src/apps, which the programs share; milu itself; and the benchmarks.

# OpenMP is the subject of the teaching commands. Everything else has milu's own threads.
find_package(OpenMP REQUIRED COMPONENTS C)
milu_sources(lab_sources apps/lab)
add_library(milu_lab STATIC ${lab_sources})
target_link_libraries(milu_lab PUBLIC milu_core PRIVATE OpenMP::OpenMP_C)

milu_sources(stress_sources apps/stress)
add_library(milu_stress STATIC ${stress_sources})
target_link_libraries(milu_stress PUBLIC milu_core)

# Static where possible, so that the binary can be copied to a compute node.
milu_find(jansson jansson.h libjansson.a jansson)

milu_sources(cli_sources apps/cli)
list(FILTER cli_sources EXCLUDE REGEX "/src/apps/cli/main\\.c$")
add_library(milu_cli STATIC ${cli_sources})
target_link_libraries(milu_cli PUBLIC milu_api milu_lab milu_stress milu::jansson)

# What --version says of the build.
string(REPLACE aarch64 arm64 target "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
string(TOLOWER ${target} target)
set_property(SOURCE src/apps/cli/version.c PROPERTY COMPILE_DEFINITIONS BUILD_TARGET="${target}"
             BUILD_HAS_OPENCL=$<BOOL:${MILU_HAVE_OPENCL}> BUILD_HAS_MPI=$<BOOL:${MILU_HAVE_MPI}>)

# Each file in src/apps/cli/commands is a command. Help lists them in this order, and any others last.
set(order digits constants at verify show search stats convert estimate kernel lab bench sweep report stress accelerate devices)
file(GLOB commands RELATIVE ${PROJECT_SOURCE_DIR}/src/apps/cli/commands src/apps/cli/commands/*.c)
list(TRANSFORM commands REPLACE "\\.c$" "")
list(JOIN commands "|" any_command)
list(FILTER order INCLUDE REGEX "^(${any_command})$")
list(PREPEND commands ${order})
list(REMOVE_DUPLICATES commands)
list(TRANSFORM commands REPLACE "(.+)" "COMMAND(\\1_command)\n")
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/apps/cli/commands.def CONTENT "${commands}")
include(${CMAKE_CURRENT_LIST_DIR}/references.cmake)
target_include_directories(milu_cli PUBLIC ${PROJECT_BINARY_DIR}/generated)

add_executable(milu src/apps/cli/main.c)
target_link_libraries(milu PRIVATE milu_cli)

if(NOT WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/accelerator.cmake)
  set(accelerator milu_gmp)
endif()
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(src/apps/cli/commands/accelerate.c PROPERTIES
                            COMPILE_DEFINITIONS MILU_TO_LIBRARIES="${to_libraries}")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
  foreach(source IN LISTS bench_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE milu_core)
  endforeach()

  # The peers are compiled by hand. This target, which nothing builds, lets clang-tidy see them.
  add_library(milu_lint_peers OBJECT EXCLUDE_FROM_ALL bench/peers/gmp_pi.c)
  target_link_libraries(milu_lint_peers PRIVATE milu_flags milu::gmp OpenMP::OpenMP_C)
  find_path(FLINT_INCLUDE_DIR flint/arb.h)
  if(FLINT_INCLUDE_DIR)
    target_sources(milu_lint_peers PRIVATE bench/peers/flint_pi.c bench/peers/flint_const.c)
    target_include_directories(milu_lint_peers SYSTEM PRIVATE ${FLINT_INCLUDE_DIR})
  endif()
endif()
