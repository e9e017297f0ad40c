#include "base/os/mapping.h"

#include <stdatomic.h>

#include "base/os/machine.h"
#include "base/os/windows/win32.h"
#include "base/word.h"

#include <psapi.h>

static _Atomic uint64_t large_bytes, peak_with_large;

uint64_t host_page_bytes(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

/* An account that has the right must still turn it on in each process. */
void large_pages_enable(void) {
    TOKEN_PRIVILEGES wanted = {1, {{.Attributes = SE_PRIVILEGE_ENABLED}}};
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token))
        return;
    if (LookupPrivilegeValueW(NULL, L"SeLockMemoryPrivilege", &wanted.Privileges[0].Luid))
        AdjustTokenPrivileges(token, FALSE, &wanted, 0, NULL, NULL);
    CloseHandle(token);
}

uint64_t large_pages_bytes(void) {
    return large_bytes;
}

uint64_t large_pages_peak_resident_bytes(void) {
    return peak_with_large;
}

static bool is_in_large_pages(void *memory) {
    PSAPI_WORKING_SET_EX_INFORMATION page = {.VirtualAddress = memory};
    return QueryWorkingSetEx(GetCurrentProcess(), &page, sizeof page) &&
           page.VirtualAttributes.Valid && page.VirtualAttributes.LargePage;
}

/* Large pages are refused without the privilege, or if free memory is in too many pieces. */
void *host_try_map(uint64_t bytes) {
    enum { LARGE_PAGES_MIN = 16 }; /* so that rounding up wastes little */
    uint64_t page = GetLargePageMinimum();
    DWORD type = MEM_RESERVE | MEM_COMMIT;
    void *start = NULL;
    if (page && bytes / page >= LARGE_PAGES_MIN && bytes < INT64_MAX)
        start =
            VirtualAlloc(NULL, word_round_up(bytes, page), type | MEM_LARGE_PAGES, PAGE_READWRITE);
    if (start && is_in_large_pages(start))
        large_bytes += bytes;
    return start ? start : VirtualAlloc(NULL, bytes, type, PAGE_READWRITE);
}

void host_unmap(void *memory, uint64_t bytes) {
    if (!memory)
        return;
    if (large_bytes && is_in_large_pages(memory)) {
        peak_with_large = word_max(peak_with_large, machine_resident_bytes());
        large_bytes -= bytes;
    }
    VirtualFree(memory, 0, MEM_RELEASE);
}
