/* Has the compiler check a function's format, which is its argument number `format_at`. */
#ifndef MILU_BASE_OS_PRINTF_LIKE_H
#define MILU_BASE_OS_PRINTF_LIKE_H

#ifdef _WIN32 /* where plain "printf" is msvcrt's, and not the one of MinGW that milu uses */
#define PRINTF_LIKE(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#else
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))
#endif

#endif
