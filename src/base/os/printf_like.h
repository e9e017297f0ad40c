/* Has the compiler check a function's format, which is its argument number `format_at`. */
#ifndef MILU_BASE_OS_PRINTF_LIKE_H
#define MILU_BASE_OS_PRINTF_LIKE_H

/* To GCC on Windows plain "printf" is msvcrt's, and not the one of MinGW that milu uses. */
#if defined(_WIN32) && !defined(__clang__)
#define PRINTF_LIKE(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#else
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))
#endif

#endif
