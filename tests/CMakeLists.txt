# milu_test(NAME COMMAND...) adds a test that may skip itself by the rules of support/skip.sh. In a
# cross build, a COMMAND that is a target runs under CMAKE_CROSSCOMPILING_EMULATOR.
function(milu_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 78)
endfunction()

# milu_script_test(NAME SCRIPT SECONDS [VARIABLE=VALUE]...) adds a script that uses support/cli.sh.
function(milu_script_test name script seconds)
  milu_test(${name} bash ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds}
    ENVIRONMENT "MILU=$<TARGET_FILE:milu>;MILU_SANITIZE=$<BOOL:${MILU_SANITIZE}>;${ARGN}")
endfunction()

# milu_skipped_tests(EXCUSE REASON NAME...) stands in for tests that this build cannot run, so that
# they are reported as skipped and are not just absent.
function(milu_skipped_tests excuse reason)
  foreach(name IN LISTS ARGN)
    milu_test(${name} bash -c [[source "$1" && skip_for "$2" "$3"]] ${name}
              ${PROJECT_SOURCE_DIR}/tests/support/skip.sh ${excuse} ${reason})
  endforeach()
endfunction()

# milu_unit_test(SOURCE [LIBRARY]...) adds a cmocka program, linked with everything in support/.
function(milu_unit_test source)
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/systems.cmake)
  get_filename_component(name ${source} NAME_WE)
  if(DEFINED left_out_${name})
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    milu_skipped_tests(system ${left_out_${name}} ${name})
  else()
    add_executable(${name} ${source})
    milu_test(${name} ${name})
    if(small_tests AND name MATCHES "${small_tests}")
      set_tests_properties(${name} PROPERTIES ENVIRONMENT MILU_TEST_SMALL=1)
    endif()
  endif()
  target_link_libraries(${name} PRIVATE ${ARGN} milu_test_support)
endfunction()

# milu_wrap(TARGET FUNCTION...) sends the calls of each function to the target's WRAP of it.
function(milu_wrap target)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(${target} PRIVATE ${ARGN})
endfunction()

milu_find(cmocka cmocka.h cmocka)
milu_find(mpfr mpfr.h mpfr)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(milu_test_support STATIC ${support_sources})
target_include_directories(milu_test_support PUBLIC .)
target_link_libraries(milu_test_support PUBLIC milu_core milu::cmocka milu::mpfr)
if(NOT WIN32) # so that MPFR finds a GMP outside the system's folders, by the program's path for it
  target_link_options(milu_test_support PUBLIC LINKER:--disable-new-dtags)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
list(FILTER test_sources EXCLUDE REGEX "/os/${other_system}/")
list(FILTER test_sources EXCLUDE REGEX "/api/test_[^/]*$") # which have libraries of their own
foreach(source IN LISTS test_sources)
  milu_unit_test(${source})
endforeach()
target_link_libraries(test_arguments PRIVATE milu_cli)
target_link_libraries(test_stress PRIVATE milu_stress)
target_link_libraries(test_judge PRIVATE milu_lab)
target_link_libraries(test_fit PRIVATE milu_lab)
if(WIN32) # it runs a card's code, and MinGW's fma in software rounds wrongly
  target_compile_options(test_gpu_thread PRIVATE -mfma)
endif()
milu_wrap(test_stress clock_seconds)
foreach(name bit_flips checkpoint checkpoint_writer ranks spill) # which include support/mishap.h
  milu_wrap(test_${name} file_open file_resize file_reserve file_write_at file_sync path_rename
            path_remove folder_create folder_remove)
endforeach()

if(CMAKE_CROSSCOMPILING) # the scripts drive this machine's programs; tests/ports has a port's
  return()
endif()

# The programs with classic mistakes that the tests hand to `milu lab`.
add_executable(student apps/lab/student.c)
target_link_libraries(student PRIVATE OpenMP::OpenMP_C)

# The hosts that the tests run under `milu accelerate`.
add_executable(gmp_host apps/accelerator/host.c)
target_link_libraries(gmp_host PRIVATE milu_test_support)
find_library(GMP_STATIC_LIBRARY libgmp.a HINTS ENV LIBRARY_PATH)
if(GMP_STATIC_LIBRARY)
  add_executable(gmp_host_static apps/accelerator/host.c)
  target_link_libraries(gmp_host_static PRIVATE milu_test_support)
  target_link_options(gmp_host_static PRIVATE LINKER:--whole-archive,${GMP_STATIC_LIBRARY},--no-whole-archive)
endif()
add_executable(gmp_loader apps/accelerator/loader.c)
target_link_libraries(gmp_loader PRIVATE milu_flags ${CMAKE_DL_LIBS})
foreach(mark a b)
  add_library(mock_gmp_${mark} MODULE apps/accelerator/mock_gmp.c)
  target_link_libraries(mock_gmp_${mark} PRIVATE milu_flags)
  target_include_directories(mock_gmp_${mark} SYSTEM PRIVATE ${GMP_INCLUDE_DIR})
  target_compile_definitions(mock_gmp_${mark} PRIVATE "MARK='${mark}'")
  set_target_properties(mock_gmp_${mark} PROPERTIES C_VISIBILITY_PRESET default)
endforeach()

# Each apps/cli/NAME.sh drives the built program, and each tooling/NAME.sh the build or the tests'
# own machinery.
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS apps/cli/*.sh tooling/*.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^(apps/)?(.*)/(.*)\\.sh" "\\2_\\3" name ${script})
  milu_script_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${script} 300 CMAKE=${CMAKE_COMMAND}
                   CC=${CMAKE_C_COMPILER})
endforeach()

add_executable(skipper tooling/skipper.c)
target_link_libraries(skipper PRIVATE milu_test_support)
