/* From the command line to the lab's methods, programs and counts of workers. */
#include <string.h>

#include "api/request.h"
#include "apps/cli/lab/lab.h"
#include "base/os/child.h"
#include "estimate/estimate.h"
#include "sum/opencl_device.h"

enum { DEFAULT_REPEAT = 3, COUNTS_MAX = 6 };

/* For each row, at a method's default terms. It grows with --terms. */
static const double default_time_limit = 10;

uint64_t lab_terms(const struct lab *lab, const struct method *method) {
    return lab->study.options->terms ? lab->study.options->terms : method->default_terms;
}

static void add_method(struct lab *lab, const struct method *method) {
    for (size_t i = 0; i < lab->method_count; i++)
        if (lab->methods[i] == method)
            return;
    lab->methods[lab->method_count++] = method;
}

static milu_status read_methods(struct lab *lab) {
    static const char *const usual[] = {"leibniz", "midpoint", "montecarlo"};
    const struct arguments *arguments = &lab->study.session->arguments;
    struct context *context = lab->study.context;
    const char *const *names = arguments->operand_count ? arguments->operands : usual;
    int count =
        arguments->operand_count ? arguments->operand_count : (int)(sizeof usual / sizeof *usual);
    for (int i = 0; i < count; i++) {
        TRY(option_parse_choice(context, &(int){0}, names[i], "method", REQUEST_METHODS));
        add_method(lab, method_named(names[i]));
    }
    for (int i = 0; i < arguments->options.programs.length; i++) {
        struct lab_program *program = &lab->programs[lab->program_count++];
        TRY(lab_program_parse(context, program, arguments->options.programs.entries[i]));
        add_method(lab, program->method);
    }
    return MILU_OK;
}

/* 1, 2, 4, ... and all the threads. A large machine skips some, to keep to the minute, and one with
 * a single CPU still tries two. */
static struct count_list usual_counts(void) {
    struct count_list all = study_doubling_threads(), counts = {2, {1, 2}};
    int stride = all.length > COUNTS_MAX ? 2 : 1;
    for (int i = 2; i < all.length; i++)
        if ((all.length - 1 - i) % stride == 0)
            counts.entries[counts.length++] = all.entries[i];
    return counts;
}

/* In rising order, each once, after `first` if that is not 0. */
static struct count_list sorted(const struct count_list *given, uint64_t first) {
    struct count_list list = {first > 0, {first}};
    for (uint64_t last = first; list.length < COUNT_LIST_MAX;) {
        uint64_t next = UINT64_MAX;
        for (int i = 0; i < given->length; i++)
            if (given->entries[i] > last && given->entries[i] < next)
                next = given->entries[i];
        if (next == UINT64_MAX)
            break;
        last = list.entries[list.length++] = next;
    }
    return list;
}

/* OpenCL may run on the CPU, which the reader of the page must know. */
static void describe_models(struct lab *lab) {
    static const char *const ask_version[] = {"mpirun", "--version", NULL};
    struct study *study = &lab->study;
    struct opencl_devices devices;
    struct opencl_device device;
    if (opencl_list(study->context, &devices) == MILU_OK &&
        opencl_choose(study->context, &device, &devices, -1, lab->methods[0]->id) == MILU_OK)
        study->sweep.machine.opencl =
            study_text(study, "%s (%s)", device.name, device.gpu ? "GPU" : "CPU");
    struct child mpirun = {0};
    if (!study->options->launcher &&
        child_run(study->context, &mpirun,
                  (struct child_request){.words = ask_version,
                                         .limit_seconds = default_time_limit}) == MILU_OK &&
        mpirun.code == 0)
        study->sweep.machine.mpi =
            study_text(study, "%.*s", (int)strcspn(mpirun.output, "\n"), mpirun.output);
    child_clear(&mpirun);
}

milu_status lab_plan(struct lab *lab) {
    const struct option_values *options = lab->study.options;
    TRY(read_methods(lab));
    double scale = 1;
    for (size_t i = 0; i < lab->method_count; i++) {
        const struct method *method = lab->methods[i];
        TRY(estimate_plan(lab->study.context, &(struct sum_job){0}, method->id,
                          lab_terms(lab, method), 0));
        scale = fmax(scale, (double)lab_terms(lab, method) / (double)method->default_terms);
    }
    struct count_list usual = usual_counts();
    lab->threads = options->threads_list.length ? sorted(&options->threads_list, 1) : usual;
    lab->ranks = options->ranks_list.length ? sorted(&options->ranks_list, 0) : usual;
    TRY(study_begin(&lab->study, DEFAULT_REPEAT, ceil(scale) * default_time_limit));
    describe_models(lab);
    return MILU_OK;
}
