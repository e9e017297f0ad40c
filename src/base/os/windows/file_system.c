#include "base/os/file_system.h"

#include "base/os/windows/win32.h"

#include <winternl.h>

/* Everything is asked of the handle, which also serves a share or a volume without a letter. */
static int describe(struct file_system *system, HANDLE handle) {
    struct file_info file = {0};
    FILE_FS_SIZE_INFORMATION size;
    FILE_FS_DEVICE_INFORMATION device = {0};
    IO_STATUS_BLOCK outcome;
    int error = handle_info(&file, handle);
    if (error)
        return error;
    NTSTATUS status =
        NtQueryVolumeInformationFile(handle, &outcome, &size, sizeof size, FileFsSizeInformation);
    if (status != 0)
        return win32_errno(RtlNtStatusToDosError(status));
    NtQueryVolumeInformationFile(handle, &outcome, &device, sizeof device, FileFsDeviceInformation);
    enum { IS_REMOTE_DEVICE = 0x10 };
    uint64_t block_bytes = (uint64_t)size.SectorsPerAllocationUnit * size.BytesPerSector;
    *system = (struct file_system){.device = file.device,
                                   .free_bytes = (uint64_t)size.AvailableAllocationUnits.QuadPart *
                                                 block_bytes,
                                   .free_inodes = FILE_SYSTEM_UNLIMITED,
                                   .block_bytes = block_bytes ? block_bytes : 1,
                                   .is_remote = device.Characteristics & IS_REMOTE_DEVICE};
    return 0;
}

int file_system_of_path(struct file_system *system, const char *path) {
    struct wide_path wide;
    HANDLE handle;
    int error = wide_path_make(&wide, FOLDER_WORKING, path);
    if (!error)
        error = wide_path_open(&handle, wide.text, FILE_READ_ATTRIBUTES, 0);
    if (error)
        return error;
    error = describe(system, handle);
    CloseHandle(handle);
    return error;
}

int file_system_of_file(struct file_system *system, int file) {
    return describe(system, descriptor_get(file).handle);
}

uint64_t file_system_size_limit(void) {
    return UINT64_MAX;
}

uint64_t file_system_open_limit(void) {
    return DESCRIPTORS_MAX;
}

void file_system_raise_open_limit(void) {
}
