#ifndef MILU_BASE_OS_LINUX_SYSTEM_H
#define MILU_BASE_OS_LINUX_SYSTEM_H

#include <pthread.h>
#include <ucontext.h>

#define SYSTEM_NAME "Linux"

/* Whether a library can be preloaded into another program, and whether milu-mpi can be built. */
enum { SYSTEM_HAS_PRELOAD = 1, SYSTEM_HAS_MPI = 1 };

/* Any of these ends a folder's name in a path. */
#define SYSTEM_SEPARATORS "/"

#define LIBRARY_CUDA "libcuda.so.1"
#define LIBRARY_NVML "libnvidia-ml.so.1"
#define LIBRARY_OPENCL "libOpenCL.so.1"

/* What messages advise. */
#define ADVICE_NO_THREAD "raise 'ulimit -u' or 'ulimit -v', or lower --threads"
#define ADVICE_FEW_THREADS "see OMP_THREAD_LIMIT and 'ulimit -u'"
#define ADVICE_NO_STACK "raise 'ulimit -v' or 'ulimit -s'"
#define ADVICE_FILE_SIZE "raise 'ulimit -f'"
#define ADVICE_NO_OPENCL "install ocl-icd and your card's OpenCL driver"
#define ADVICE_GNUPLOT "on Debian or Ubuntu, the package gnuplot-nox"
#define ADVICE_GNUPLOT_CHINESE "Debian 或 Ubuntu 上的软件包为 gnuplot-nox"

typedef pthread_t system_thread;
typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_condition;
typedef pthread_once_t system_once;
typedef ucontext_t system_coroutine;

#endif
