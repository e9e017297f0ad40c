#include "apps/stress/temperature.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/os/kernel_file.h"

/* Disks, batteries and network cards have sensors too. */
static bool is_on_cpu(const char *folder) {
    static const char *const drivers[] = {"coretemp", "k10temp", "zenpower", "cpu_thermal"};
    char name[64];
    if (!kernel_file_text(name, sizeof name, folder, "name", ""))
        return false;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (strcmp(name, drivers[i]) == 0)
            return true;
    return false;
}

double temperature_of_cpus(const char *root) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/sys/class/hwmon/*/temp*_input", root);
    double hottest = NAN;
    glob_t sensors;
    if (glob(pattern, 0, NULL, &sensors) != 0)
        return hottest;
    for (size_t i = 0; i < sensors.gl_pathc; i++) {
        char *folder = sensors.gl_pathv[i], *name = strrchr(folder, '/');
        *name++ = '\0';
        uint64_t millidegrees = is_on_cpu(folder) ? kernel_file_number(folder, name, "", 0) : 0;
        if (millidegrees)
            hottest = fmax(hottest, (double)millidegrees / 1000);
    }
    globfree(&sensors);
    return hottest;
}
