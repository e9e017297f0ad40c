# The kernels alone, which scripts/cuda-images compiles into the folder MILU_CUDA_IMAGES.
cmake_minimum_required(VERSION 3.22)
project(cuda_images LANGUAGES NONE)
include(../cuda_compile.cmake)

set(outputs "")
foreach(name IN LISTS cuda_images)
  milu_cuda_compile(${MILU_CUDA_IMAGES}/${name}.fatbin ${cuda_${name}_source})
  list(APPEND outputs ${MILU_CUDA_IMAGES}/${name}.fatbin)
endforeach()

# The examples are in no image. This shows that they too compile for the oldest card.
list(SORT CMAKE_CUDA_ARCHITECTURES COMPARE NATURAL)
list(GET CMAKE_CUDA_ARCHITECTURES 0 CMAKE_CUDA_ARCHITECTURES)
foreach(method leibniz midpoint montecarlo)
  milu_cuda_compile(${PROJECT_BINARY_DIR}/${method}.fatbin
                    ${cuda_source_folder}/../examples/${method}/cuda.cu)
  list(APPEND outputs ${PROJECT_BINARY_DIR}/${method}.fatbin)
endforeach()

add_custom_target(images ALL DEPENDS ${outputs})
