#include "apps/cli/kernel_request.h"

#include <math.h>

#include "estimate/estimate.h"

enum { DEFAULT_STEPS = 200, JSON_ROWS_MAX = 1 << 20 };

static const struct {
    const char *name;
    uint64_t size, most;
} kernels[] = {[KERNEL_REDUCE] = {"reduce", 10000000, KERNEL_SIZE_MAX},
               [KERNEL_CUBES] = {"cubes", 10000000, KERNEL_SIZE_MAX},
               [KERNEL_DISTANCE] = {"distance", 10000000, KERNEL_SIZE_MAX},
               [KERNEL_NBODY] = {"nbody", 256, NBODY_SIZE_MAX},
               [KERNEL_INTEGRAL] = {"integral", 1024, ESTIMATE_TERMS_MAX}};

static milu_status refuse_foreign_options(struct session *session, int kernel) {
    static const struct {
        int option;
        int owner;
    } owners[] = {{OPTION_REF, KERNEL_DISTANCE},
                  {OPTION_FROM, KERNEL_INTEGRAL},
                  {OPTION_TO, KERNEL_INTEGRAL},
                  {OPTION_STEPS, KERNEL_NBODY},
                  {OPTION_REPORT, KERNEL_NBODY}};
    for (size_t i = 0; i < sizeof owners / sizeof *owners; i++)
        if (session->arguments.options.given[owners[i].option] && owners[i].owner != kernel)
            return context_fail(session->context, MILU_INVALID,
                                "%s is for %s, not %s; leave it out",
                                option_row(owners[i].option)->name, kernels[owners[i].owner].name,
                                kernels[kernel].name);
    return MILU_OK;
}

static milu_status check_limit(struct context *context, const char *option, uint64_t count,
                               uint64_t most, const char *where) {
    if (count <= most)
        return MILU_OK;
    return context_fail(context, MILU_INVALID, "%s: '%s' is too large; the most for %s is %s",
                        option, count_short(count).text, where, count_short(most).text);
}

milu_status kernel_request(struct session *session, int *kernel, struct kernel_request *request) {
    struct context *context = session->context;
    const struct option_values *options = &session->arguments.options;
    TRY(option_parse_choice(context, kernel, session->arguments.operands[0], "kernel",
                            "reduce|cubes|distance|nbody|integral"));
    TRY(refuse_foreign_options(session, *kernel));
    const char *name = kernels[*kernel].name;
    *request =
        (struct kernel_request){.size = options->size ? options->size : kernels[*kernel].size,
                                .ref = options->given[OPTION_REF] ? options->ref : 0.5,
                                .steps = options->steps ? options->steps : DEFAULT_STEPS};
    TRY(check_limit(context, "--size", request->size, kernels[*kernel].most, name));
    TRY(check_limit(context, "--steps", request->steps, NBODY_STEPS_MAX, name));
    if (options->print && options->json && (*kernel == KERNEL_CUBES || *kernel == KERNEL_DISTANCE))
        TRY(check_limit(context, "--size", request->size, JSON_ROWS_MAX, "--print with --json"));
    if (!(fabs(request->ref) <= INTEGRAL_LIMIT_MAX))
        return context_fail(context, MILU_INVALID, "--ref %g is too far; give one from %g to %g",
                            request->ref, -INTEGRAL_LIMIT_MAX, INTEGRAL_LIMIT_MAX);

    record_set_text(&session->record, "kernel", name);
    record_set_count(&session->record, "size", request->size);
    if (*kernel == KERNEL_DISTANCE)
        record_set_real(&session->record, "ref", request->ref);
    if (*kernel == KERNEL_NBODY)
        record_set_count(&session->record, "steps", request->steps);
    return MILU_OK;
}
