/* Names of files, and folders. A function that returns an int gives 0 or an errno. An `int folder`
 * is one opened with FILE_FOLDER, or FOLDER_WORKING. */
#ifndef MILU_BASE_OS_PATH_H
#define MILU_BASE_OS_PATH_H

#include "base/os/file.h"

/* One byte more than the system accepts, so that a path which was cut to fit is too long to open.
 */
enum { PATH_BYTES = 4096 + 1 };

struct path {
    char text[PATH_BYTES];
};

struct path path_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* What follows the last separator, or the drive. */
const char *path_name(const char *path);

/* The folder in which path_name lies. */
struct path path_folder(const char *path);

/* The folder that holds the folder at `path`, which may end in a separator. */
struct path path_parent(const char *path);

/* `name` in place of the path's own. */
struct path path_beside(const char *path, const char *name);

/* Whether two names in one folder are those of one file. Windows ignores case. */
bool path_names_match(const char *a, const char *b);

/* Follows the last name while it is a symbolic link, also to a file that does not exist yet. */
int path_follow_links(struct path *target, const char *path);

/* Whether two paths lead to the same file or folder, or will once that has been made. */
bool path_is_same(const char *a, const char *b);

/* The program of that name in the folder of this one; false if there is none. */
bool path_of_sibling_program(struct path *path, const char *name);

/* The same for any file, whose name may lead out of that folder. */
bool path_of_sibling_file(struct path *path, const char *name);

/* Whether a folder on PATH has a program of that name. */
bool path_has_program(const char *name);

/* The system's folder for temporary files. */
const char *path_of_temporary_folder(void);

/* Whether the process may write to a file, or make files in a folder. */
int path_writable(const char *path);

/* Whether it may make folders in a folder. */
int path_takes_folders(const char *path);

/* Replaces any file named `to` in one step. EBUSY if that is in use and so cannot be replaced. */
int path_rename(int folder, const char *from, const char *to);
int path_remove(int folder, const char *path);

/* It is no error that the name exists. */
int folder_create(const char *path);

/* Only if it is empty. */
int folder_remove(const char *path);

/* Calls `visit` with each name in a folder, in any order. It may remove that file. */
int folder_list(const char *path, void (*visit)(void *self, const char *name), void *self);

/* Calls `visit` with each path that * and ? in the last name of `pattern` match, on a system whose
 * shells leave that to the program. False if it made no call. */
bool path_expand(const char *pattern, void (*visit)(void *self, const char *path), void *self);

#endif
