/* On x86-64 Linux gives a CPU's name. On ARM64 it gives two numbers from the first core's MIDR
 * register: who designed it, and which of their designs it is. */
#include "base/os/linux/cpu_name.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/kernel_file.h"

/* The first that matches applies. A part of 0 stands for any. */
static const struct design {
    unsigned long implementer, part;
    const char *name;
} designs[] = {
    {0x41, 0xd03, "Arm Cortex-A53"},
    {0x41, 0xd05, "Arm Cortex-A55"},
    {0x41, 0xd08, "Arm Cortex-A72"},
    {0x41, 0xd0b, "Arm Cortex-A76"},
    {0x41, 0xd0c, "Arm Neoverse N1"},
    {0x41, 0xd40, "Arm Neoverse V1"},
    {0x41, 0xd49, "Arm Neoverse N2"},
    {0x41, 0xd4f, "Arm Neoverse V2"},
    {0x41, 0xd84, "Arm Neoverse V3"},
    {0x41, 0xd8e, "Arm Neoverse N3"},
    {0x41, 0, "Arm"},
    {0x46, 0, "Fujitsu"},
    {0x48, 0, "HiSilicon"},
    {0x4e, 0, "NVIDIA"},
    {0x51, 0, "Qualcomm"},
    {0x61, 0, "Apple"},
    {0xc0, 0, "Ampere"},
};

static struct machine_name arm_name(unsigned long implementer, unsigned long part) {
    struct machine_name name;
    for (size_t i = 0; i < sizeof designs / sizeof *designs; i++) {
        const struct design *design = &designs[i];
        if (design->implementer != implementer || (design->part && design->part != part))
            continue;
        if (design->part)
            snprintf(name.text, sizeof name.text, "%s", design->name);
        else
            snprintf(name.text, sizeof name.text, "%s part 0x%03lx", design->name, part);
        return name;
    }
    snprintf(name.text, sizeof name.text, "ARM64 implementer 0x%02lx part 0x%03lx", implementer,
             part);
    return name;
}

struct machine_name cpu_name_in(const char *folder) {
    struct machine_name name = {"CPU"};
    char implementer[16], part[16];
    if (!kernel_file_text(name.text, sizeof name.text, folder, "cpuinfo", "model name") &&
        kernel_file_text(implementer, sizeof implementer, folder, "cpuinfo", "CPU implementer") &&
        kernel_file_text(part, sizeof part, folder, "cpuinfo", "CPU part"))
        return arm_name(strtoul(implementer, NULL, 16), strtoul(part, NULL, 16));
    return name;
}

struct machine_name machine_cpu_name(void) {
    return cpu_name_in("/proc");
}
