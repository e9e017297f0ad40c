/* The identity, the size and the permissions of a file. */
#include <wctype.h>

#include "base/os/windows/win32.h"

#include <aclapi.h>

static uint64_t id_of_name(const wchar_t *name) {
    uint64_t id = 0;
    for (; *name; name++)
        id = 131 * id + towlower(*name);
    return id;
}

/* A file system that has no ids gives every file 0, or all ones. */
static bool is_id(uint64_t low, uint64_t high) {
    return (low | high) != 0 && low != UINT64_MAX;
}

static bool identify_by_name(struct file_info *info, HANDLE handle) {
    struct wide_path name = {L""};
    bool named = GetFinalPathNameByHandleW(handle, name.text, ARRAYSIZE(name.text),
                                           FILE_NAME_OPENED | VOLUME_NAME_NT);
    info->id = id_of_name(name.text);
    return named;
}

/* ReFS has ids of 128 bits, which are folded. FAT answers only the older call. */
static bool identify(struct file_info *info, HANDLE handle) {
    FILE_ID_INFO wide;
    BY_HANDLE_FILE_INFORMATION narrow;
    uint64_t halves[2] = {0};
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &wide, sizeof wide))
        memcpy(halves, &wide.FileId, sizeof halves);
    if (is_id(halves[0], halves[1])) {
        info->device = wide.VolumeSerialNumber;
        info->id = halves[0] + halves[1] * UINT64_C(0x9e3779b97f4a7c15);
        return true;
    }
    if (!GetFileInformationByHandle(handle, &narrow))
        return false;
    info->device = narrow.dwVolumeSerialNumber;
    info->id = (uint64_t)narrow.nFileIndexHigh << 32 | narrow.nFileIndexLow;
    return is_id(info->id, 0) || identify_by_name(info, handle);
}

int handle_info(struct file_info *info, HANDLE handle) {
    FILE_STANDARD_INFO sizes;
    if (!GetFileInformationByHandleEx(handle, FileStandardInfo, &sizes, sizeof sizes) ||
        !identify(info, handle))
        return win32_check(false);
    info->folder = sizes.Directory;
    info->regular = !sizes.Directory;
    info->bytes = (uint64_t)sizes.EndOfFile.QuadPart;
    info->allocated_bytes = (uint64_t)sizes.AllocationSize.QuadPart;
    return 0;
}

int wide_path_info(struct file_info *info, const wchar_t *path, DWORD flags) {
    HANDLE handle;
    int error = wide_path_open(&handle, path, FILE_READ_ATTRIBUTES, flags);
    if (error)
        return error;
    error = handle_info(info, handle);
    CloseHandle(handle);
    return error;
}

/* The list of who may use it is copied. The owner stays, as only an administrator can change it. */
void file_copy_permissions(int file, const char *path) {
    struct wide_path wide;
    PSECURITY_DESCRIPTOR model;
    PACL list;
    if (wide_path_make(&wide, FOLDER_WORKING, path) != 0 ||
        GetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL,
                              &list, NULL, &model) != ERROR_SUCCESS)
        return;
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    GetSecurityDescriptorControl(model, &control, &(DWORD){0});
    DWORD inheritance = control & SE_DACL_PROTECTED ? PROTECTED_DACL_SECURITY_INFORMATION
                                                    : UNPROTECTED_DACL_SECURITY_INFORMATION;
    HANDLE handle = ReOpenFile(descriptor_get(file).handle, READ_CONTROL | WRITE_DAC, SHARE_ALL, 0);
    if (handle != INVALID_HANDLE_VALUE) {
        SetSecurityInfo(handle, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, NULL, NULL,
                        list, NULL);
        CloseHandle(handle);
    }
    LocalFree(model);
}

/* Pipes and devices have no ids. These volumes, which no disk has, hold the ones made up here. */
static const uint64_t open_streams = UINT64_MAX, named_devices = UINT64_MAX - 1;

/* After "2>&1" two handles are one stream. */
static bool is_standard_output(int file) {
    typedef BOOL WINAPI compare_function(HANDLE, HANDLE);
    compare_function *compare = (compare_function *)(void *)GetProcAddress(
        GetModuleHandleW(L"kernelbase.dll"), "CompareObjectHandles");
    return (file_is_terminal(file) && file_is_terminal(FILE_STDOUT)) ||
           (compare && compare(descriptor_get(file).handle, descriptor_get(FILE_STDOUT).handle));
}

int file_info(struct file_info *info, int file) {
    struct open_file opened = descriptor_get(file);
    if (!opened.handle)
        return EBADF;
    if (opened.type == FILE_TYPE_DISK)
        return handle_info(info, opened.handle);
    *info = (struct file_info){.device = open_streams,
                               .id = (uint64_t)(is_standard_output(file) ? FILE_STDOUT : file)};
    return 0;
}

/* A device is not opened, since that would use up a named pipe's one connection. */
int file_info_at(struct file_info *info, const char *path) {
    if (descriptor_named(path) != FILE_NONE)
        return file_info(info, descriptor_named(path));
    struct wide_path wide;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    if (error || !wide_path_is_device(&wide))
        return error ? error : wide_path_info(info, wide.text, 0);
    *info = (struct file_info){.device = named_devices, .id = id_of_name(wide.text)};
    return 0;
}
