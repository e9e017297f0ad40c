/* Most of milu includes this file, so it must not include windows.h, whose macros take many common
 * names. */
#ifndef MILU_BASE_OS_WINDOWS_SYSTEM_H
#define MILU_BASE_OS_WINDOWS_SYSTEM_H

#define SYSTEM_NAME "Windows"

enum { SYSTEM_HAS_PRELOAD = 0, SYSTEM_HAS_MPI = 0 };

#define SYSTEM_SEPARATORS "/\\"

#define LIBRARY_CUDA "nvcuda.dll"
#define LIBRARY_NVML "nvml.dll"
#define LIBRARY_OPENCL "OpenCL.dll"

#define ADVICE_NO_THREAD "close other programs, or lower --threads"
#define ADVICE_FEW_THREADS "see OMP_THREAD_LIMIT"
#define ADVICE_NO_STACK "close other programs"
#define ADVICE_FILE_SIZE "write elsewhere"
#define ADVICE_NO_OPENCL "install your card's driver"
#define ADVICE_GNUPLOT "run 'winget install gnuplot.gnuplot', and put its bin folder on PATH"
#define ADVICE_GNUPLOT_CHINESE "运行 winget install gnuplot.gnuplot，并把它的 bin 文件夹加入 PATH"

/* A HANDLE, an SRWLOCK, a CONDITION_VARIABLE, an INIT_ONCE and a fiber are each one pointer. */
typedef void *system_thread;
typedef void *system_mutex;
typedef void *system_condition;
typedef void *system_once;
typedef void *system_coroutine;

#endif
