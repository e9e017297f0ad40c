#include "apps/cli/version.h"

#include <stdio.h>
#include <string.h>

#include "base/cuda/api.h"
#include "base/isa.h"
#include "base/os/system.h"

json_t *version_of_cuda(int version) {
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

static json_t *describe_cuda(void) {
    struct record cuda = record_new();
    record_set(&cuda, "toolkit", version_of_cuda(cuda_api->toolkit_version));
    record_set(&cuda, "architectures", json_array());
    for (const char *name = cuda_api->architectures; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        record_append(&cuda, "architectures", json_stringn(name, length));
        name += length;
    }
    return cuda.object;
}

void version_record(struct record *record) {
    static const enum isa kernels[] = PER_ISA(ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_NEON);
    record_set_text(record, "build.target", BUILD_TARGET);
    record_set(record, "build.isas", json_array());
    for (enum isa isa = 0; isa < ISA_COUNT; isa++)
        if (kernels[isa] == isa)
            record_append(record, "build.isas", json_string(isa_name(isa)));
    record_set(record, "build.cuda", cuda_api ? describe_cuda() : json_null());
    record_set_flag(record, "build.opencl", BUILD_HAS_OPENCL);
    record_set_flag(record, "build.mpi", BUILD_HAS_MPI);
    record_set_flag(record, "build.accelerate", SYSTEM_HAS_PRELOAD);
}

static void print_names(const json_t *names) {
    for (size_t i = 0; i < json_array_size(names); i++)
        printf(" %s", json_string_value(json_array_get(names, i)));
    putchar('\n');
}

void version_print(const struct record *record, const char *program) {
    printf("%s %s\n", program, MILU_VERSION);
    printf("  target      %s\n", record_text(record, "build.target"));
    printf("  CPU        ");
    print_names(record_get(record, "build.isas"));
    struct record cuda = {.object = record_get(record, "build.cuda")};
    if (json_is_object(cuda.object)) {
        printf("  CUDA        %s, for", record_text(&cuda, "toolkit"));
        print_names(record_get(&cuda, "architectures"));
    } else {
        puts("  CUDA        no");
    }
    printf("  OpenCL      %s\n", record_flag(record, "build.opencl") ? "yes" : "no");
    printf("  MPI         %s\n", record_flag(record, "build.mpi") ? "by milu-mpi" : "no");
    printf("  accelerate  %s\n", record_flag(record, "build.accelerate") ? "yes" : "no");
}
