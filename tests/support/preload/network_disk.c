/* Makes local files fail as those of a network file system do. Load it with LD_PRELOAD.
 *
 * FAIL_CLOSE=PATTERN: closing a file with such a name gives EDQUOT, if it is open for writing.
 * FAIL_FOLDER_SYNC=ERRNO: syncing any folder gives that error. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_over_quota(int file) {
    const char *pattern = getenv("FAIL_CLOSE");
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return pattern && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY &&
           readlink(link, path, sizeof path - 1) > 0 && fnmatch(pattern, basename(path), 0) == 0;
}

int close(int file) {
    bool fails = is_over_quota(file);
    int result = (int)syscall(SYS_close, file);
    if (!fails)
        return result;
    errno = EDQUOT;
    return -1;
}

int fsync(int file) {
    const char *error = getenv("FAIL_FOLDER_SYNC");
    struct stat facts;
    if (!error || fstat(file, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return (int)syscall(SYS_fsync, file);
    errno = (int)strtol(error, NULL, 10);
    return -1;
}
