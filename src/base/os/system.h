/* The names, types and facts that differ between operating systems. The headers of this folder are
 * the same for all, and linux/ and windows/ implement them. */
#ifndef MILU_BASE_OS_SYSTEM_H
#define MILU_BASE_OS_SYSTEM_H

#ifdef _WIN32
#include "base/os/windows/system.h"
#else
#include "base/os/linux/system.h"
#endif

#endif
