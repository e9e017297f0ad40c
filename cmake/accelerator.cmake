# The accelerator is preloaded into other programs, so it may need no library but C's own. It holds
# the CPU's engine, whose few calls of GMP go to the host's: see apps/accelerator/borrowed.c.
milu_sources(accelerator_sources apps/accelerator)
add_library(milu_gmp SHARED ${accelerator_sources})
set_target_properties(milu_gmp PROPERTIES OUTPUT_NAME milu-gmp)
target_include_directories(milu_gmp SYSTEM PRIVATE ${GMP_INCLUDE_DIR})
target_link_libraries(milu_gmp PRIVATE milu_flags $<TARGET_FILE:milu_api> $<TARGET_FILE:milu_core>
                      Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(milu_gmp PRIVATE
                    LINKER:--wrap=__gmpn_mul,--exclude-libs,ALL,-z,nodelete,-z,now
                    $<$<NOT:$<BOOL:${MILU_SANITIZE}>>:LINKER:--no-undefined>)
add_dependencies(milu_gmp milu_api)
add_dependencies(milu milu_gmp)
