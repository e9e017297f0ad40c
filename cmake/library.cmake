# The internal libraries. milu_core is the layers below the public interface, and milu_api is that
# interface, with the requests and sinks that the programs share with it.
find_package(Threads REQUIRED)
milu_find(gmp gmp.h gmp)

milu_sources(core_sources base store mul engine arith series sum bbp estimate task run constants
             digitfile)
add_library(milu_core STATIC ${core_sources})
target_link_libraries(milu_core PUBLIC milu_flags Threads::Threads milu::gmp m ${CMAKE_DL_LIBS})
include(${CMAKE_CURRENT_LIST_DIR}/system.cmake)

milu_sources(api_sources api)
add_library(milu_api STATIC ${api_sources})
target_link_libraries(milu_api PUBLIC milu_core)

if(MILU_HAVE_OPENCL)
  target_compile_definitions(milu_core PUBLIC MILU_HAVE_OPENCL CL_TARGET_OPENCL_VERSION=120)
  target_include_directories(milu_core SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
endif()
