/* Windows keeps its CPUs in groups of up to 64, and binds a thread within one group. Here they are
 * numbered straight through. */
#include "base/os/machine.h"

#include <math.h>
#include <stdatomic.h>

#include "base/os/windows/win32.h"
#include "base/word.h"

#include <bcrypt.h>

static int first_cpu_of(WORD group) {
    DWORD first = 0;
    while (group-- > 0)
        first += GetActiveProcessorCount(group);
    return (int)first;
}

static struct cpu_mask mask_of(GROUP_AFFINITY affinity) {
    struct cpu_mask mask = {0};
    int first = first_cpu_of(affinity.Group);
    for (int bit = 0; bit < 64; bit++)
        if (affinity.Mask >> bit & 1)
            cpu_mask_add(&mask, first + bit);
    return mask;
}

static GROUP_AFFINITY part_in(const struct cpu_mask *mask, WORD group) {
    GROUP_AFFINITY affinity = {.Group = group};
    int first = first_cpu_of(group);
    for (DWORD bit = 0; bit < GetActiveProcessorCount(group); bit++)
        affinity.Mask |= (KAFFINITY)cpu_mask_has(mask, first + (int)bit) << bit;
    return affinity;
}

/* All the machine's CPUs if `affinity` is a whole group, since that is how any thread starts. */
static struct cpu_mask widened(GROUP_AFFINITY affinity) {
    struct cpu_mask mask = mask_of(affinity);
    if (affinity.Mask && cpu_mask_count(&mask) < (int)GetActiveProcessorCount(affinity.Group))
        return mask;
    for (int cpu = 0; cpu < machine_cpus_online(); cpu++)
        cpu_mask_add(&mask, cpu);
    return mask;
}

static GROUP_AFFINITY thread_affinity(void) {
    GROUP_AFFINITY affinity = {0};
    GetThreadGroupAffinity(GetCurrentThread(), &affinity);
    return affinity;
}

/* MinGW's OpenMP has no places. */
bool machine_has_places(void) {
    return false;
}

struct cpu_mask machine_affinity(void) {
    return widened(thread_affinity());
}

/* The mask of a process that spans groups is 0. */
struct cpu_mask machine_job_cpus(void) {
    GROUP_AFFINITY affinity = thread_affinity();
    GetProcessAffinityMask(GetCurrentProcess(), &affinity.Mask, &(DWORD_PTR){0});
    return widened(affinity);
}

/* Where the CPUs span groups, successive calls take them in turn and bind to the group of each.
 * A group so gets threads in proportion to its CPUs. A prime stride makes that hold for few too. */
int machine_bind(const struct cpu_mask *mask) {
    static const uint64_t stride = 2654435761;
    static atomic_uint turns;
    struct cpu_mask allowed = machine_job_cpus();
    for (int i = 0; i < MACHINE_CPUS_MAX / 64; i++)
        allowed.words[i] &= mask->words[i];
    unsigned count = (unsigned)cpu_mask_count(&allowed);
    int turn = count ? (int)(++turns * stride % count) : 0;
    for (WORD group = 0; group < GetActiveProcessorGroupCount(); group++) {
        GROUP_AFFINITY part = part_in(&allowed, group);
        turn -= __builtin_popcountll(part.Mask);
        if (turn < 0)
            return win32_check(SetThreadGroupAffinity(GetCurrentThread(), &part, NULL));
    }
    return EINVAL;
}

/* A job object's cap is in hundredths of a percent of the machine. */
uint64_t machine_cpu_quota(void) {
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate;
    DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    if (!QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &rate, sizeof rate,
                                   NULL) ||
        (rate.ControlFlags & capped) != capped)
        return UINT64_MAX;
    return ceil_div((uint64_t)rate.CpuRate * (uint64_t)machine_cpus_online(), 10000);
}

int machine_cpus_online(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

/* The call describes the calling thread's group, whose 64 CPUs have at most a core, a package, a
 * node and five caches each. A CPU of another group stands for the one in its place in this. */
uint64_t machine_cache_share(const char *root, int cpu) {
    (void)root;
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION parts[64 * 8];
    DWORD bytes = sizeof parts;
    if (!GetLogicalProcessorInformation(parts, &bytes))
        return 0;
    DWORD bit = (DWORD)cpu % GetActiveProcessorCount(thread_affinity().Group);
    for (DWORD i = 0; i < bytes / sizeof *parts; i++)
        if (parts[i].Relationship == RelationCache && parts[i].Cache.Level == 2 &&
            parts[i].Cache.Type != CacheInstruction && parts[i].ProcessorMask >> bit & 1)
            return parts[i].Cache.Size / (uint64_t)__builtin_popcountll(parts[i].ProcessorMask);
    return 0;
}

/* Without the spaces that pad some CPUs' names. */
static struct machine_name name_of(const wchar_t *wide) {
    struct machine_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)sizeof name.text - 1,
             wide_path_text(wide + wcsspn(wide, L" ")).text);
    for (size_t end = strlen(name.text); end > 0 && name.text[end - 1] == ' ';)
        name.text[--end] = '\0';
    return name;
}

static struct machine_name registry_text(const wchar_t *key, const wchar_t *value,
                                         const wchar_t *otherwise) {
    wchar_t text[128];
    LSTATUS error = RegGetValueW(HKEY_LOCAL_MACHINE, key, value, RRF_RT_REG_SZ, NULL, text,
                                 &(DWORD){sizeof text});
    return name_of(error ? otherwise : text);
}

struct machine_name machine_cpu_name(void) {
    return registry_text(L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                         L"ProcessorNameString", L"CPU");
}

struct machine_name machine_host_name(void) {
    wchar_t text[64];
    bool known = GetComputerNameExW(ComputerNameDnsHostname, text, &(DWORD){ARRAYSIZE(text)});
    return name_of(known ? text : L"");
}

/* GetVersionEx would answer as Windows 8 does. A build from 22000 on is Windows 11. */
struct machine_name machine_system_name(void) {
    struct machine_name name;
    struct machine_name build = registry_text(L"SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion",
                                              L"CurrentBuildNumber", L"unknown");
    snprintf(name.text, sizeof name.text, SYSTEM_NAME " build %.20s x86_64", build.text);
    return name;
}

/* Windows shows a CPU's sensors only to a driver. */
double machine_cpu_celsius(const char *root) {
    (void)root;
    return NAN;
}

int machine_random(uint64_t *word) {
    return BCryptGenRandom(NULL, (UCHAR *)word, sizeof *word, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0
               ? 0
               : EIO;
}
