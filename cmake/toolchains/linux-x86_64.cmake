# Linux on x86-64 with glibc 2.28, by conda-forge's GCC. The programs run on this machine as they are.
set(CMAKE_C_COMPILER $ENV{MILU_TARGET_FOLDER}/gcc/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
