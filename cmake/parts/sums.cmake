# Random123 is headers only.
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h HINTS ENV CPATH REQUIRED)
target_include_directories(milu_core SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})

# OpenCL drivers compile from source, so the library carries kernel.cl with its headers joined in:
# once whole, and once without the formulas that a device with no doubles could not parse.
if(MILU_HAVE_OPENCL)
  set(kernel ${PROJECT_SOURCE_DIR}/src/sum/opencl/kernel.cl)
  set(folder ${PROJECT_BINARY_DIR}/generated/sum/opencl)
  file(MAKE_DIRECTORY ${folder})
  file(GLOB headers CONFIGURE_DEPENDS src/sum/*.h src/sum/formula/*.h)
  set(doubles_flags "")
  set(integers_flags -DSUM_INTEGERS_ONLY)
  foreach(variant doubles integers)
    add_custom_command(OUTPUT ${folder}/${variant}.inc DEPENDS ${kernel} ${headers} VERBATIM
      COMMAND ${CMAKE_C_COMPILER} -E -P -undef -x c -D__OPENCL_VERSION__=120
              -D__OPENCL_C_VERSION__=120 ${${variant}_flags} -I${PROJECT_SOURCE_DIR}/src
              -isystem ${RANDOM123_INCLUDE_DIR} ${kernel} -o ${folder}/${variant}.cl
      COMMAND ${CMAKE_COMMAND} -DINPUT=${folder}/${variant}.cl -DOUTPUT=${folder}/${variant}.inc
              -P ${PROJECT_SOURCE_DIR}/cmake/opencl_source.cmake)
    target_sources(milu_core PRIVATE ${folder}/${variant}.inc)
  endforeach()
  target_include_directories(milu_core PRIVATE ${PROJECT_BINARY_DIR}/generated)
endif()
