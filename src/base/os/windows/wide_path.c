/* Paths are UTF-8 inside milu, and UTF-16 at every call of the system. */
#include <wchar.h>

#include "base/os/windows/win32.h"

enum { PREFIX_LENGTH = 4, UNC_PREFIX_LENGTH = 8 };

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

size_t native_drive_length(const char *path) {
    char letter = (char)(path[0] | 0x20);
    return letter >= 'a' && letter <= 'z' && path[1] == ':' ? 2 : 0;
}

static bool is_relative(const char *path) {
    return !native_drive_length(path) && !strspn(path, SYSTEM_SEPARATORS);
}

/* GetFullPathNameW applies the rules that the prefix then turns off: "..", "/" and NUL. */
static int make_full(struct wide_path *wide, const wchar_t *path) {
    wchar_t *full = wide->text + UNC_PREFIX_LENGTH;
    DWORD room = ARRAYSIZE(wide->text) - UNC_PREFIX_LENGTH - 1;
    DWORD length = GetFullPathNameW(path, room, full, NULL);
    if (length == 0 || length >= room)
        return length ? ENAMETOOLONG : win32_check(false);
    const wchar_t *prefix = L"\\\\?\\";
    if (starts_with(full, prefix) || starts_with(full, L"\\\\.\\")) {
        prefix = L"";
    } else if (wcschr(full + 2, L':')) { /* which would name a hidden stream within a file */
        return EILSEQ;
    } else if (starts_with(full, L"\\\\")) {
        prefix = L"\\\\?\\UNC";
        full++;
    }
    wmemmove(wide->text + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(wide->text, prefix, wcslen(prefix));
    if (wide->text[2] == L'?' && !wcschr(wide->text + PREFIX_LENGTH, L'\\'))
        wcscat(wide->text, L"\\"); /* the root folder, and not the raw volume */
    return 0;
}

/* Windows drops the dots and spaces that end a name, so "pi." would replace "pi". Before version 11
 * it ignores a device's extension, so "nul.txt" would swallow the digits. */
static bool is_alias(const struct wide_path *wide, const char *path) {
    const char *name = path_name(path);
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return false;
    bool has_lost_extension =
        wide_path_is_device(wide) && strchr(name, '.') && !wcschr(wide->text + PREFIX_LENGTH, L'.');
    return has_lost_extension || strchr(". ", name[strlen(name) - 1]);
}

int wide_path_make(struct wide_path *wide, int folder, const char *path) {
    if (!*path || strlen(path) >= PATH_BYTES - 1)
        return *path ? ENAMETOOLONG : ENOENT;
    if (strcmp(path, "/dev/null") == 0)
        path = "NUL";
    struct wide_path given = {L""};
    if (folder != FOLDER_WORKING && is_relative(path)) {
        const wchar_t *start = descriptor_get(folder).folder_path;
        if (!start || wcslen(start) >= PATH_BYTES)
            return start ? ENAMETOOLONG : EBADF;
        wcscat(wcscpy(given.text, start), start[wcslen(start) - 1] == L'\\' ? L"" : L"\\");
    }
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1,
                             given.text + wcslen(given.text), PATH_BYTES))
        return EILSEQ;
    if (!path[native_drive_length(path)]) /* "D:" is the root, as it is in "D:" "/name" */
        wcscat(given.text, L"\\");
    int error = make_full(wide, given.text);
    return !error && is_alias(wide, path) ? EILSEQ : error;
}

bool wide_path_is_device(const struct wide_path *wide) {
    const wchar_t *name = wide->text + PREFIX_LENGTH;
    return starts_with(wide->text, L"\\\\.\\") && !(name[0] && starts_with(name + 1, L":\\"));
}

struct path wide_path_text(const wchar_t *wide) {
    bool is_share = starts_with(wide, L"\\\\?\\UNC\\");
    bool has_drive = starts_with(wide, L"\\\\?\\") && wide[4] && wide[5] == L':';
    struct path path;
    wide += is_share ? UNC_PREFIX_LENGTH : has_drive ? PREFIX_LENGTH : 0;
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path.text, sizeof path.text, NULL, NULL))
        return (struct path){""};
    return is_share ? path_format("\\\\%s", path.text) : path;
}

int wide_path_open(HANDLE *handle, const wchar_t *wide, DWORD access, DWORD flags) {
    *handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                          flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return win32_check(*handle != INVALID_HANDLE_VALUE);
}
