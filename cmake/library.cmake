# The internal library: everything but the command line and the public interface.
find_package(OpenMP REQUIRED COMPONENTS C) # for src/apps/lab alone, which libmilu leaves out
find_package(Threads REQUIRED)
milu_find(gmp gmp.h gmp)

milu_sources(library_sources base store mul engine arith series sum bbp estimate task run constants
             digitfile apps/lab apps/stress)
add_library(milu_core STATIC ${library_sources})
target_link_libraries(milu_core PUBLIC milu_flags OpenMP::OpenMP_C Threads::Threads milu::gmp m)

if(MILU_HAVE_CUDA)
  target_compile_definitions(milu_core PUBLIC MILU_HAVE_CUDA)
  target_link_libraries(milu_core PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
if(MILU_HAVE_OPENCL)
  target_compile_definitions(milu_core PUBLIC MILU_HAVE_OPENCL CL_TARGET_OPENCL_VERSION=120)
  target_include_directories(milu_core SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
  target_link_libraries(milu_core PUBLIC ${CMAKE_DL_LIBS})
endif()
