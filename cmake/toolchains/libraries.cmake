# What every target shares: CMake finds libraries only in the folder that scripts/targets.sh filled.
if(NOT MILU_TARGET_FOLDER)
  set(MILU_TARGET_FOLDER $ENV{MILU_TARGET_FOLDER} CACHE PATH "The target's compiler and libraries")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MILU_TARGET_FOLDER)
set(CMAKE_FIND_ROOT_PATH ${MILU_TARGET_FOLDER}/libraries)
set(CMAKE_SYSTEM_PREFIX_PATH /usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# A release brings its OpenMP runtime along, inside the program.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgomp.a OUTPUT_VARIABLE static_gomp
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(OpenMP_gomp_LIBRARY ${static_gomp} CACHE FILEPATH "The OpenMP runtime")
