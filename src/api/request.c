#include "api/request.h"

#include <string.h>

#include "constants/constants.h"
#include "estimate/estimate.h"

enum fault request_fault(const struct compute_options *options) {
    static const struct {
        const char *name;
        enum fault fault;
    } faults[] = {{"block", FAULT_BLOCK},
                  {"series", FAULT_SERIES},
                  {"divide", FAULT_DIVIDE},
                  {"convert", FAULT_CONVERT},
                  {"write", FAULT_WRITE}};
    for (size_t i = 0; options->fault && i < sizeof faults / sizeof *faults; i++)
        if (strcmp(options->fault, faults[i].name) == 0)
            return faults[i].fault;
    return FAULT_NONE;
}

milu_status request_constant(struct context *context, struct constant *constant,
                             const struct compute_options *options) {
    return constant_find(context, constant,
                         options->constant ? options->constant : constant_pi.name,
                         options->second_formula);
}

struct digits_request request_digits(const struct compute_options *options,
                                     const struct constant *constant, uint64_t digits) {
    return (struct digits_request){
        .constant = constant,
        .digits = digits,
        .base = options->hexadecimal ? 16 : 10,
        .fault = request_fault(options),
        .limits = {.memory = options->memory,
                   .gpu_memory = options->gpu_memory,
                   .scratch = options->scratch},
    };
}

milu_status request_estimate(struct context *context, struct sum_job *job,
                             const struct compute_options *options, const char *method,
                             uint64_t terms) {
    int index; /* the methods are listed in the order of enum sum_formula */
    TRY(option_parse_choice(context, &index, method, "method", REQUEST_METHODS));
    return estimate_plan(context, job, SUM_LEIBNIZ + index, terms, options->seed);
}
