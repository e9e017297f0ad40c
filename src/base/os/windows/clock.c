#include "base/os/clock.h"

#include "base/os/windows/win32.h"

static const double ticks_a_second = 1e7;

double clock_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

static double seconds_of(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / ticks_a_second;
}

double clock_process_seconds(void) {
    FILETIME unused, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    return seconds_of(kernel) + seconds_of(user);
}

double clock_thread_seconds(void) {
    FILETIME unused, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    return seconds_of(kernel) + seconds_of(user);
}

/* Sleep would round up to the system's tick of 15.6 ms. It serves before Windows 10 1803. */
void clock_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * ticks_a_second)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(seconds * 1000) + 1);
    if (timer)
        CloseHandle(timer);
}
