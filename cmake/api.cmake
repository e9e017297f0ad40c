# The public libraries, milu::milu (shared) and milu::static.
#
# Both are made from one object: all of milu_api, linked with what it uses of milu_core, with every
# symbol but milu_* then made local. So even the static library cannot clash with a program's own
# names.
if(NOT WIN32)
  set(resolve_groups -Wl,--force-group-allocation)
endif()
set(whole ${PROJECT_BINARY_DIR}/libmilu.o)
add_custom_command(OUTPUT ${whole}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,-d ${resolve_groups} -o ${whole}.linked
          -Wl,--whole-archive $<TARGET_FILE:milu_api> -Wl,--no-whole-archive $<TARGET_FILE:milu_core>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=milu_* ${whole}.linked ${whole}
  BYPRODUCTS ${whole}.linked
  DEPENDS milu_api milu_core
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(milu_whole DEPENDS ${whole})

# What that object still needs: by name for installed files, and as found for this build.
set(needed_names gmp)
if(TARGET milu::xxhash)
  list(APPEND needed_names xxhash)
endif()
list(TRANSFORM needed_names PREPEND milu:: OUTPUT_VARIABLE needed_found)
if(WIN32)
  set(needed_system ${windows_libraries})
else()
  set(needed_system m pthread dl rt)
endif()

add_library(milu_shared SHARED ${whole})
add_library(milu_static STATIC ${whole})
add_library(milu::milu ALIAS milu_shared)
add_library(milu::static ALIAS milu_static)
set_target_properties(milu_shared PROPERTIES EXPORT_NAME milu VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(milu_static PROPERTIES EXPORT_NAME static)
foreach(library milu_shared milu_static)
  add_dependencies(${library} milu_whole)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME milu LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

target_link_libraries(milu_shared PRIVATE milu_flags ${needed_found} ${needed_system})
if(WIN32)
  target_link_options(milu_shared PRIVATE LINKER:--exclude-libs,ALL)
else() # the threads of a context that was never destroyed would crash if the library were unloaded
  target_link_options(milu_shared PRIVATE LINKER:--as-needed,-z,nodelete)
endif()
target_link_libraries(milu_static INTERFACE "$<BUILD_INTERFACE:${needed_found}>"
                      "$<INSTALL_INTERFACE:${needed_names}>" ${needed_system})

# Writes a pkg-config file. The one made here serves this build folder without installing.
function(milu_pkg_config file includedir libdir)
  list(JOIN needed_names " -l" names)
  list(JOIN needed_system " -l" system)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/package/milu.pc.in ${PROJECT_BINARY_DIR}/${file} @ONLY)
endfunction()
milu_pkg_config(milu-uninstalled.pc ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR})

# What a wheel holds besides the Python package.
set(in_wheel DESTINATION milu COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS milu ${accelerator} ${in_wheel})
if(WIN32)
  install(FILES $<TARGET_FILE:milu_shared> ${in_wheel})
else()
  install(FILES $<TARGET_FILE:milu_shared> RENAME libmilu.so.0 ${in_wheel})
endif()

# The benchmarks of the public interface.
foreach(bench bench_api_integers bench_api_cancel)
  if(TARGET ${bench})
    target_link_libraries(${bench} PRIVATE milu_api)
  endif()
endforeach()
