# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target. An ordinary build links it with replay.c
# instead, and its test runs it once on each file in tests/fuzz/seeds/NAME.
option(MILU_FUZZ "Build the fuzz targets with libFuzzer, ASan and UBSan (needs Clang)" OFF)

if(MILU_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "MILU_FUZZ needs Clang; configure a new folder with CC=clang")
  endif()
  set(fuzz_flags -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -O1 -g1
                 -Wno-pass-failed) # instrumented loops cannot be vectorised
  target_compile_options(milu_flags INTERFACE "$<$<COMPILE_LANGUAGE:C>:${fuzz_flags}>")
  target_link_options(milu_flags INTERFACE -fsanitize=fuzzer-no-link,address,undefined)
endif()

if(MILU_FUZZ OR (MILU_TESTS AND NOT CMAKE_CROSSCOMPILING))
  file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)
  foreach(source IN LISTS fuzz_sources)
    get_filename_component(target ${source} NAME_WE)
    string(REGEX REPLACE "^fuzz_" "" name ${target})
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE milu_core)
    if(MILU_FUZZ)
      target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
      target_sources(${target} PRIVATE tests/fuzz/replay.c)
      file(GLOB seeds CONFIGURE_DEPENDS tests/fuzz/seeds/${name}/*)
      add_test(NAME ${target} COMMAND ${target} ${seeds})
    endif()
  endforeach()
endif()
