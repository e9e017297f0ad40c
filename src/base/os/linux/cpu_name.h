#ifndef MILU_BASE_OS_LINUX_CPU_NAME_H
#define MILU_BASE_OS_LINUX_CPU_NAME_H

#include "base/os/machine.h"

/* machine_cpu_name, from the file cpuinfo in that folder. */
struct machine_name cpu_name_in(const char *folder);

#endif
