#include "apps/cli/devices_text.h"

#include <stdio.h>

#define INDENT "          "

static int number(const struct record *record, const char *key) {
    return (int)record_count(record, key);
}

static void print_cpu(const struct record *cpu) {
    printf("%-9s %s\n", "cpu", record_text(cpu, "name"));
    printf(INDENT "threads  %d by default, of %d logical CPUs\n", number(cpu, "threads"),
           number(cpu, "online"));
    printf(INDENT "isa      %s\n", record_text(cpu, "isa"));
    printf(INDENT "memory   %s available, of %s\n",
           record_bytes(cpu, "available_memory_bytes").text,
           record_bytes(cpu, "memory_bytes").text);
}

static void print_card(const struct record *card) {
    printf(INDENT "compute  capability %s, %d multiprocessors, doubles at 1/%d of floats\n",
           record_text(card, "compute_capability"), number(card, "multiprocessors"),
           number(card, "double_ratio"));
    printf(INDENT "memory   %s free, of %s\n", record_bytes(card, "free_memory_bytes").text,
           record_bytes(card, "memory_bytes").text);
    printf(INDENT "limits   --block %d, --grid %d, %s shared in a block\n",
           number(card, "max_block"), number(card, "max_grid"),
           record_bytes(card, "shared_memory_bytes").text);
    printf(INDENT "CUDA     driver %s, runtime %s\n", record_text(card, "driver"),
           record_text(card, "runtime"));
}

static void print_opencl(const struct record *device) {
    printf(INDENT "compute  %s, %d compute units, %s doubles\n",
           record_flag(device, "is_gpu") ? "a GPU" : "not a GPU", number(device, "compute_units"),
           record_flag(device, "doubles") ? "with" : "without");
    printf(INDENT "memory   %s\n", record_bytes(device, "memory_bytes").text);
    printf(INDENT "limits   --block %d\n", number(device, "max_block"));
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

void devices_print(const struct record *record) {
    print_cpu(&(struct record){.object = record_get(record, "cpu")});
    print_kind(record, "gpu", print_card);
    print_kind(record, "opencl", print_opencl);
}
