# How kernels become images, for milu's own build and for scripts/cuda-images alike. An image is a
# fatbin: the device code of one .cu file, for every architecture. It suits any system and processor.
get_filename_component(cuda_source_folder ${CMAKE_CURRENT_LIST_DIR}/../src ABSOLUTE)

set(cuda_images engine sum lab)
set(cuda_engine_source ${cuda_source_folder}/engine/gpu/cuda/kernels.cu)
set(cuda_sum_source ${cuda_source_folder}/sum/cuda/kernels.cu)
set(cuda_lab_source ${cuda_source_folder}/apps/lab/kernel/cuda/kernels.cu)

# Turns architectures as CMake writes them into nvcc's names: 90 is sm_90 and compute_90, 90-real is
# the first of those and 90-virtual the second. "native" and "all" stay as they are.
function(milu_cuda_codes result)
  list(TRANSFORM ARGN REPLACE "^([0-9]+[a-z]?)$" "sm_\\1;compute_\\1")
  list(TRANSFORM ARGN REPLACE "(.+)-real$" "sm_\\1")
  list(TRANSFORM ARGN REPLACE "(.+)-virtual$" "compute_\\1")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Adds the rule that compiles `source` to `image`, with CMake's usual settings for CUDA.
function(milu_cuda_compile image source)
  # Exact arithmetic in doubles needs every rounding to be where the source puts it. Newer kinds of
  # compression would need a newer driver, and would hide the kernels' names from the tests.
  set(flags -std=c++17 -O3 -DNDEBUG -fmad=false --no-compress --threads=0 -Wno-deprecated-gpu-targets)
  if(MILU_WERROR)
    list(APPEND flags -Werror=all-warnings)
  endif()
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()
  milu_cuda_codes(codes ${CMAKE_CUDA_ARCHITECTURES})
  foreach(code IN LISTS codes)
    if(code MATCHES "_(.+)")
      list(APPEND flags -gencode=arch=compute_${CMAKE_MATCH_1},code=${code})
    else()
      list(APPEND flags -arch=${code})
    endif()
  endforeach()
  list(APPEND flags -I${cuda_source_folder} -I${cuda_source_folder}/../include)
  find_path(RANDOM123_INCLUDE_DIR Random123/philox.h HINTS ENV CPATH REQUIRED)
  if(NOT RANDOM123_INCLUDE_DIR STREQUAL "/usr/include") # which would break the C++ headers' order
    list(APPEND flags -isystem ${RANDOM123_INCLUDE_DIR})
  endif()
  separate_arguments(user_flags UNIX_COMMAND "${CMAKE_CUDA_COMPILER_ARG1} ${CMAKE_CUDA_FLAGS}")

  get_filename_component(name ${image} NAME)
  set(depfile ${PROJECT_BINARY_DIR}/${name}.d)
  add_custom_command(OUTPUT ${image} DEPENDS ${source} ${CMAKE_CUDA_COMPILER} DEPFILE ${depfile}
    COMMAND ${CMAKE_CUDA_COMPILER} -forward-unknown-to-host-compiler ${user_flags} ${flags} --fatbin
            -MD -MF ${depfile} -o ${image} ${source}
    COMMENT "Compiling the CUDA image ${name}" VERBATIM)
endfunction()
