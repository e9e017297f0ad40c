#include "base/os/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/os/machine.h"
#include "base/os/thread.h"
#include "base/os/windows/win32.h"

bool path_names_match(const char *a, const char *b) {
    wchar_t wide_a[PATH_BYTES], wide_b[PATH_BYTES];
    return MultiByteToWideChar(CP_UTF8, 0, a, -1, wide_a, PATH_BYTES) &&
           MultiByteToWideChar(CP_UTF8, 0, b, -1, wide_b, PATH_BYTES) &&
           CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
}

/* A link to a file that does not exist is not followed, and output then replaces the link. */
int path_follow_links(struct path *target, const char *path) {
    struct wide_path wide;
    HANDLE handle;
    *target = path_format("%s", path);
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    if (error || wide_path_is_device(&wide))
        return error == ENOENT ? 0 : error;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return 0;
    error = wide_path_open(&handle, wide.text, FILE_READ_ATTRIBUTES, 0);
    if (error)
        return error == ENOENT ? 0 : error;
    DWORD length = GetFinalPathNameByHandleW(handle, wide.text, ARRAYSIZE(wide.text), 0);
    error = win32_check(length != 0);
    CloseHandle(handle);
    if (!error)
        *target = wide_path_text(length < ARRAYSIZE(wide.text) ? wide.text : L"");
    return *target->text ? error : ENAMETOOLONG;
}

bool native_own_program(struct path *path) {
    wchar_t name[PATH_BYTES];
    DWORD length = GetModuleFileNameW(NULL, name, PATH_BYTES);
    *path = wide_path_text(length && length < PATH_BYTES ? name : L"");
    return *path->text;
}

bool native_is_readable(const char *path) {
    int file, error = file_open(&file, FOLDER_WORKING, path, FILE_READ);
    file_close(file);
    return !error;
}

/* Only an .exe counts. Windows would hand a .bat or a .cmd to cmd.exe, which reads commands into
 * its arguments however they are quoted. */
bool native_is_program(struct path *path) {
    const char *ending = strrchr(path_name(path->text), '.');
    if (!ending || strcasecmp(ending, ".exe") != 0)
        *path = path_format("%s.exe", path->text);
    struct wide_path wide;
    DWORD attributes = wide_path_make(&wide, FOLDER_WORKING, path->text) == 0
                           ? GetFileAttributesW(wide.text)
                           : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

/* The working folder is not searched, so a stray gnuplot.exe among downloads is never run. */
bool win32_find_program(struct path *path, const char *name) {
    enum { VARIABLE_LENGTH_MAX = 32768 };
    *path = path_format("%s", name);
    if (path_name(name) != name)
        return native_is_program(path);
    wchar_t *folders = calloc(VARIABLE_LENGTH_MAX, sizeof *folders), *rest = NULL;
    if (!folders)
        return false;
    GetEnvironmentVariableW(L"PATH", folders, VARIABLE_LENGTH_MAX);
    bool found = false;
    for (wchar_t *folder = wcstok_s(folders, L";\"", &rest); folder && !found;
         folder = wcstok_s(NULL, L";\"", &rest)) {
        *path = path_format("%s\\%s", wide_path_text(folder).text, name);
        found = native_is_program(path);
    }
    free(folders);
    return found;
}

bool path_has_program(const char *name) {
    return win32_find_program(&(struct path){""}, name);
}

static struct path temporary_folder;

static void find_temporary_folder(void) {
    wchar_t folder[MAX_PATH + 1] = L".";
    GetTempPathW(ARRAYSIZE(folder), folder);
    temporary_folder = wide_path_text(folder);
}

const char *path_of_temporary_folder(void) {
    static struct once once;
    once_run(&once, find_temporary_folder);
    return temporary_folder.text;
}

/* A virus scanner or the search indexer may hold a new file for a moment. Replacing such a file is
 * denied, and moving it is a sharing violation. */
static int persist(int (*change)(const struct wide_path *, const struct wide_path *),
                   const struct wide_path *path, const struct wide_path *other) {
    enum { WAIT_MILLISECONDS_MAX = 512 };
    int error = change(path, other);
    for (DWORD wait = 1; wait <= WAIT_MILLISECONDS_MAX; wait *= 2) {
        if (error != EBUSY && !(error == EACCES && other))
            break;
        Sleep(wait);
        error = change(path, other);
    }
    return error;
}

static int try_access(const struct wide_path *path, DWORD access) {
    HANDLE handle;
    int error = wide_path_open(&handle, path->text, access, 0);
    if (!error)
        CloseHandle(handle);
    return error;
}

/* Most programs let others write a file that they have open, but not replace it. */
static int try_writing(const struct wide_path *path, const struct wide_path *unused) {
    (void)unused;
    bool is_folder = GetFileAttributesW(path->text) & FILE_ATTRIBUTE_DIRECTORY;
    return try_access(path, is_folder ? FILE_ADD_FILE : FILE_WRITE_DATA | DELETE);
}

int path_writable(const char *path) {
    struct wide_path wide;
    if (descriptor_named(path) != FILE_NONE)
        return file_is_writable(descriptor_named(path)) ? 0 : EBADF;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    return error || wide_path_is_device(&wide) ? error : persist(try_writing, &wide, NULL);
}

/* In C:\ a user may make folders, but no files. */
int path_takes_folders(const char *path) {
    struct wide_path wide;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    return error ? error : try_access(&wide, FILE_ADD_SUBDIRECTORY);
}

/* NTFS since Windows 10 can replace or remove a file that is open, as Linux does. These are the
 * calls for that, which MinGW's headers lack. Other file systems, such as exFAT, refuse them. */
static const int posix_disposition = 21, posix_rename = 22;
enum { POSIX_DO_IT = 1, POSIX_SEMANTICS = 2 };

static bool rename_open(HANDLE handle, const struct wide_path *to, bool as_posix) {
    struct {
        DWORD flags;
        HANDLE root;
        DWORD bytes;
        struct wide_path name;
    } request = {POSIX_DO_IT | (as_posix ? POSIX_SEMANTICS : 0), NULL,
                 (DWORD)(wcslen(to->text) * sizeof(wchar_t)), *to};
    int class = as_posix ? posix_rename : FileRenameInfo;
    return SetFileInformationByHandle(handle, class, &request, sizeof request);
}

static int try_rename(const struct wide_path *from, const struct wide_path *to) {
    HANDLE handle;
    int error = wide_path_open(&handle, from->text, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
    if (error)
        return error;
    error = win32_check(rename_open(handle, to, true) || rename_open(handle, to, false));
    CloseHandle(handle);
    return error;
}

/* Without POSIX semantics a removed file keeps its name until its last handle is closed. So it is
 * first given another, which frees the name at once. */
static int remove_by_renaming(HANDLE handle, const struct wide_path *path) {
    struct wide_path aside;
    uint64_t id = 0;
    machine_random(&id);
    struct path name = path_format("milu-removed-%016" PRIx64, id);
    bool moved =
        wide_path_make(&aside, FOLDER_WORKING,
                       path_beside(wide_path_text(path->text).text, name.text).text) == 0 &&
        rename_open(handle, &aside, false);
    FILE_DISPOSITION_INFO remove = {TRUE};
    int error = win32_check(
        SetFileInformationByHandle(handle, FileDispositionInfo, &remove, sizeof remove));
    if (error && moved)
        rename_open(handle, path, false);
    return error;
}

/* A link to a folder is removed as a file is. */
static int try_remove(const struct wide_path *path, const struct wide_path *unused) {
    (void)unused;
    DWORD attributes = GetFileAttributesW(path->text), flags = POSIX_DO_IT | POSIX_SEMANTICS;
    if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
        FILE_ATTRIBUTE_DIRECTORY)
        return EISDIR;
    HANDLE handle;
    int error = wide_path_open(&handle, path->text, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
    if (error)
        return error;
    if (!SetFileInformationByHandle(handle, posix_disposition, &flags, sizeof flags))
        error = remove_by_renaming(handle, path);
    CloseHandle(handle);
    return error;
}

static bool is_open_elsewhere(const struct wide_path *path) {
    HANDLE handle = CreateFileW(path->text, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(handle);
    return false;
}

int path_rename(int folder, const char *from, const char *to) {
    struct wide_path wide_from, wide_to;
    int error = wide_path_make(&wide_from, folder, from);
    if (!error)
        error = wide_path_make(&wide_to, folder, to);
    if (error)
        return error;
    error = persist(try_rename, &wide_from, &wide_to);
    return error == EACCES && is_open_elsewhere(&wide_to) ? EBUSY : error;
}

int path_remove(int folder, const char *path) {
    struct wide_path wide;
    int error = wide_path_make(&wide, folder, path);
    return error ? error : persist(try_remove, &wide, NULL);
}

/* Making a drive's root is denied, and not said to exist. */
int folder_create(const char *path) {
    struct wide_path wide;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    if (error)
        return error;
    error = win32_check(CreateDirectoryW(wide.text, NULL));
    return error == EEXIST || GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES ? 0 : error;
}

int folder_remove(const char *path) {
    struct wide_path wide;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    return error ? error : win32_check(RemoveDirectoryW(wide.text));
}

/* Apart, so that no wide path stays on the stack while folder_list recurses. */
static __attribute__((noinline)) int start_listing(HANDLE *listing, WIN32_FIND_DATAW *entry,
                                                   const char *pattern) {
    struct wide_path wide;
    int error = wide_path_make(&wide, FOLDER_WORKING, pattern);
    if (error)
        return error;
    *listing = FindFirstFileW(wide.text, entry);
    return win32_check(*listing != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND);
}

/* It is no error that no name matches. */
static int list_matches(const char *pattern, void (*visit)(void *self, const char *name),
                        void *self) {
    HANDLE listing = INVALID_HANDLE_VALUE;
    WIN32_FIND_DATAW entry;
    int error = start_listing(&listing, &entry, pattern);
    if (listing == INVALID_HANDLE_VALUE)
        return error;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            visit(self, wide_path_text(entry.cFileName).text);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return 0;
}

int folder_list(const char *path, void (*visit)(void *self, const char *name), void *self) {
    struct file_info info = {0};
    int error = file_info_at(&info, path);
    if (error || !info.folder)
        return error ? error : ENOTDIR;
    return list_matches(path_format("%s/*", path).text, visit, self);
}

struct expansion {
    const char *pattern;
    void (*visit)(void *self, const char *path);
    void *self;
    bool matched;
};

static void visit_match(void *self, const char *name) {
    struct expansion *expansion = self;
    expansion->matched = true;
    expansion->visit(expansion->self, path_beside(expansion->pattern, name).text);
}

bool path_expand(const char *pattern, void (*visit)(void *self, const char *path), void *self) {
    struct expansion expansion = {pattern, visit, self, false};
    if (strpbrk(path_name(pattern), "*?"))
        list_matches(pattern, visit_match, &expansion);
    return expansion.matched;
}
