#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "apps/cli/version.h"
#include "base/card.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "base/word.h"
#include "sum/opencl_device.h"

static void record_cpu(struct record *record) {
    record_set_text(record, "cpu.name", machine_cpu_name().text);
    record_set_count(record, "cpu.threads", (uint64_t)machine_threads());
    record_set_count(record, "cpu.online", (uint64_t)machine_cpus_online());
    record_set_text(record, "cpu.isa", isa_name(isa_best()));
    json_t *isas = json_array();
    for (enum isa isa = 0; isa < ISA_COUNT; isa++)
        if (isa_runs(isa))
            json_array_append_new(isas, json_string(isa_name(isa)));
    record_set(record, "cpu.isas", isas);
    record_set_count(record, "cpu.memory_bytes", machine_memory_installed());
    record_set_count(record, "cpu.available_memory_bytes",
                     memory_limit_tighter(memory_limit_physical(0), memory_limit_mappable()).bytes);
}

static struct record card_entry(int index) {
    struct record entry = record_new();
    struct context probe = {0};
    struct card card;
    bool usable = card_open(&probe, &card, index) == MILU_OK;
    record_set(&entry, "device", json_sprintf("gpu:%d", index));
    record_set_text(&entry, "name", card.name);
    record_set(&entry, "compute_capability", json_sprintf("%d.%d", card.major, card.minor));
    record_set_count(&entry, "memory_bytes", card.memory_bytes);
    record_set_count(&entry, "free_memory_bytes", card.free_bytes);
    record_set_count(&entry, "multiprocessors", (uint64_t)card.multiprocessors);
    record_set_count(&entry, "max_block", (uint64_t)card.block_max);
    record_set_count(&entry, "max_grid", (uint64_t)card.grid_max);
    record_set_count(&entry, "shared_memory_bytes", card.shared_bytes);
    record_set_count(&entry, "double_ratio", (uint64_t)card.double_ratio);
    record_set(&entry, "driver", version_of_cuda(card.driver));
    record_set(&entry, "runtime", version_of_cuda(card.runtime));
    record_set_text(&entry, "unusable", usable ? NULL : probe.message);
    return entry;
}

static struct record opencl_entry(const struct opencl_device *device, int index) {
    struct record entry = record_new();
    record_set(&entry, "device", json_sprintf("opencl:%d", index));
    record_set_text(&entry, "name", device->name);
    record_set_text(&entry, "platform", device->platform);
    record_set_text(&entry, "version", device->version);
    record_set_text(&entry, "driver", device->driver);
    record_set_flag(&entry, "is_gpu", device->gpu);
    record_set_count(&entry, "memory_bytes", device->memory_bytes);
    record_set_count(&entry, "compute_units", device->compute_units);
    record_set_count(&entry, "max_block", device->block_max);
    record_set_flag(&entry, "doubles", device->doubles);
    record_set_text(&entry, "unusable", device->unusable);
    return entry;
}

/* A missing driver or device is recorded with its reason, and is not an error. */
static milu_status run(struct session *session) {
    struct record *record = &session->record;
    struct context probe = {0};
    record_cpu(record);

    int cards;
    bool found = card_count(&probe, &cards) == MILU_OK;
    record_set(record, "gpu.devices", json_array());
    record_set_text(record, "gpu.unavailable", found ? NULL : probe.message);
    for (int i = 0; found && i < cards; i++)
        record_append_entry(record, "gpu.devices", card_entry(i));

    struct opencl_devices devices;
    found = opencl_list(&probe, &devices) == MILU_OK;
    record_set(record, "opencl.devices", json_array());
    record_set_text(record, "opencl.unavailable", found ? NULL : probe.message);
    for (int i = 0; i < devices.count; i++)
        record_append_entry(record, "opencl.devices", opencl_entry(&devices.entries[i], i));
    return MILU_OK;
}

#define INDENT "          "

static int integer(const struct record *record, const char *key) {
    return (int)record_count(record, key);
}

static void print_cpu(const struct record *cpu) {
    printf("%-9s %s\n", "cpu", record_text(cpu, "name"));
    printf(INDENT "threads  %d by default, of %d logical CPUs\n", integer(cpu, "threads"),
           integer(cpu, "online"));
    printf(INDENT "isa      %s by default, of", record_text(cpu, "isa"));
    for (size_t i = 0; i < record_length(cpu, "isas"); i++)
        printf("%s %s", i ? "," : "",
               json_string_value(json_array_get(record_get(cpu, "isas"), i)));
    putchar('\n');
    printf(INDENT "memory   %s available, of %s\n",
           record_bytes(cpu, "available_memory_bytes").text,
           record_bytes(cpu, "memory_bytes").text);
}

static void print_card(const struct record *card) {
    printf(INDENT "compute  capability %s, %d multiprocessors, doubles at 1/%d of floats\n",
           record_text(card, "compute_capability"), integer(card, "multiprocessors"),
           integer(card, "double_ratio"));
    printf(INDENT "memory   %s free, of %s\n", record_bytes(card, "free_memory_bytes").text,
           record_bytes(card, "memory_bytes").text);
    printf(INDENT "limits   --block %d, --grid %d, %s shared in a block\n",
           integer(card, "max_block"), integer(card, "max_grid"),
           record_bytes(card, "shared_memory_bytes").text);
    printf(INDENT "CUDA     driver %s, runtime %s\n", record_text(card, "driver"),
           record_text(card, "runtime"));
}

static void print_opencl(const struct record *device) {
    printf(INDENT "compute  %s, %d compute units, %s doubles\n",
           record_flag(device, "is_gpu") ? "a GPU" : "not a GPU", integer(device, "compute_units"),
           record_flag(device, "doubles") ? "with" : "without");
    printf(INDENT "memory   %s\n", record_bytes(device, "memory_bytes").text);
    printf(INDENT "limits   --block %d\n", integer(device, "max_block"));
    printf(INDENT "driver   %s %s\n", record_text(device, "platform"),
           record_text(device, "driver"));
}

static void print_kind(const struct record *record, const char *name,
                       void (*print_details)(const struct record *device)) {
    struct record kind = {.object = record_get(record, name)};
    if (*record_text(&kind, "unavailable"))
        printf("%-9s none: %s\n", name, record_text(&kind, "unavailable"));
    for (size_t i = 0; i < record_length(&kind, "devices"); i++) {
        struct record device = record_entry(&kind, "devices", i);
        printf("%-9s %s\n", record_text(&device, "device"), record_text(&device, "name"));
        print_details(&device);
        if (*record_text(&device, "unusable"))
            printf(INDENT "unusable %s\n", record_text(&device, "unusable"));
    }
}

static void print(const struct session *session) {
    const struct record *record = &session->record;
    print_cpu(&(struct record){.object = record_get(record, "cpu")});
    print_kind(record, "gpu", print_card);
    print_kind(record, "opencl", print_opencl);
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List what this machine can compute on",
    .description =
        "Lists the devices that --device can name, and why any cannot be used. The CPU's\n"
        "threads and memory are what this process is allowed, after affinity, control\n"
        "groups and ulimit, or on Windows its job object.",
    .examples = {{"milu devices", "what is here"}},
    .run = run,
    .print = print,
};
