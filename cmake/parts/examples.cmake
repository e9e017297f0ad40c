# The textbook programs, built as their comments say and apart from milu's own flags. Those for the
# midpoint rule are the baselines of bench/midpoint.
if(NOT MILU_TESTS OR CMAKE_CROSSCOMPILING)
  return()
endif()

function(milu_examples model source)
  foreach(method leibniz midpoint montecarlo)
    add_executable(${method}_${model} examples/${method}/${source})
    target_link_libraries(${method}_${model} PRIVATE ${ARGN})
    set(flags -O3 -march=native -ffast-math -Wall -Wextra $<$<BOOL:${MILU_WERROR}>:-Werror>)
    target_compile_options(${method}_${model} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags}>")
  endforeach()
endfunction()

milu_examples(serial serial.c)
milu_examples(openmp openmp.c OpenMP::OpenMP_C)
if(MILU_HAVE_MPI)
  milu_examples(mpi mpi.c MPI::MPI_C)
endif()
if(MILU_HAVE_NVCC)
  milu_examples(cuda cuda.cu)
endif()
