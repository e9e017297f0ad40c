/* The functions beyond ISO C11 that code outside this folder may call. They only work on memory
 * and streams, and a port to a C library that lacks one defines it here. The same goes for the "e"
 * in the mode of fopen, which keeps a file from child processes. A file that calls fopen or
 * strerror includes this one, or file.h. */
#ifndef MILU_BASE_OS_LIBC_H
#define MILU_BASE_OS_LIBC_H

#include <stdio.h>  /* open_memstream, vasprintf, getc_unlocked, fwrite_unlocked, ferror_unlocked */
#include <string.h> /* strdup, strnlen, stpcpy, strtok_r, strchrnul, rawmemchr, memmem */
#include <strings.h> /* strcasecmp, strncasecmp */
#include <time.h>    /* gmtime_r, localtime_r */

#ifdef _WIN32
#include "base/os/windows/libc.h"
#endif

#endif
