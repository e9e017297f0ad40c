/* What base/os/libc.h promises and msvcrt lacks, or does differently. */
#ifndef MILU_BASE_OS_WINDOWS_LIBC_H
#define MILU_BASE_OS_WINDOWS_LIBC_H

int libc_getc(FILE *stream);
#define getc_unlocked libc_getc
#define fwrite_unlocked fwrite
#define ferror_unlocked ferror

static inline char *libc_stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}
#define stpcpy libc_stpcpy

static inline char *strchrnul(const char *text, int byte) {
    return (char *)text + strcspn(text, (const char[]){(char)byte, '\0'});
}

static inline void *rawmemchr(const void *memory, int byte) {
    const char *at = (const char *)memory;
    while (*at != (char)byte)
        at++;
    return (void *)at;
}

void *memmem(const void *memory, size_t bytes, const void *pattern, size_t pattern_bytes);

static inline struct tm *libc_gmtime_r(const time_t *time, struct tm *parts) {
    return gmtime_s(parts, time) == 0 ? parts : NULL;
}
#define gmtime_r libc_gmtime_r

static inline struct tm *libc_localtime_r(const time_t *time, struct tm *parts) {
    return localtime_s(parts, time) == 0 ? parts : NULL;
}
#define localtime_r libc_localtime_r

/* msvcrt has no text for the later errnos, such as ECANCELED. */
const char *libc_strerror(int error);
#define strerror libc_strerror

/* Takes any path that file_open does. The stream is always binary, and never inherited. */
FILE *libc_fopen(const char *path, const char *mode);
#define fopen libc_fopen

/* The stream is a temporary file, which these versions of fflush and fclose read back. */
FILE *open_memstream(char **text, size_t *bytes);
int libc_fflush(FILE *stream);
int libc_fclose(FILE *stream);
#define fflush libc_fflush
#define fclose libc_fclose

#endif
