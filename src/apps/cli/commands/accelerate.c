#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "apps/accelerator/protocol.h"
#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "base/card.h"
#include "base/os/clock.h"
#include "base/os/foreground.h"
#include "base/os/shared_memory.h"

#define LIBRARY "libmilu-gmp.so"

/* An option that milu had picked out of the command would silently be missing from it. */
static milu_status check_words(const struct session *session) {
    const struct arguments *arguments = &session->arguments;
    if (session->words[session->word_count - arguments->operand_count] == arguments->operands[0])
        return MILU_OK;
    return context_fail(session->context, MILU_INVALID,
                        "an option follows '%.200s'; put -- before the command",
                        arguments->operands[0]);
}

/* It is beside the program in a build folder and in a wheel. */
static milu_status preload(struct context *context) {
    struct path path;
    if (!path_of_sibling_file(&path, LIBRARY) &&
        !path_of_sibling_file(&path, MILU_TO_LIBRARIES "/" LIBRARY))
        return context_fail(context, MILU_DEVICE,
                            LIBRARY " is neither beside milu nor in " MILU_TO_LIBRARIES
                                    "; install it there");
    int error = foreground_preload(path.text);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot preload %.700s: %s", path.text,
                            error == EINVAL ? "the loader takes no path with a space, a colon or a "
                                              "dollar sign; move milu to another folder"
                                            : strerror(error));
    return MILU_OK;
}

static int set_count(const char *name, uint64_t count) {
    return foreground_set(name, count ? path_format("%" PRIu64, count).text : NULL);
}

static milu_status pass_settings(struct session *session, struct tally **tally) {
    struct context *context = session->context;
    const struct option_values *options = &session->arguments.options;
    struct device_choice cards = {0};
    if (context->device.kind == DEVICE_OPENCL)
        return context_fail(context, MILU_DEVICE,
                            "OpenCL does not multiply; use --device cpu or gpu");
    if (context->device.kind == DEVICE_GPU)
        TRY(card_workers(context, &cards));
    struct path name;
    *tally = shared_memory_create(&name, sizeof **tally);
    if (!*tally || foreground_set(TALLY_VARIABLE, name.text) ||
        set_count(THREADS_VARIABLE, options->compute.threads) ||
        set_count(THRESHOLD_VARIABLE, options->threshold) ||
        foreground_set(DEVICE_VARIABLE,
                       cards.workers ? path_format("gpu:%d", cards.index[0]).text : NULL))
        return context_fail(context, MILU_NO_MEMORY, "cannot prepare the command: %s",
                            strerror(errno));
    return MILU_OK;
}

static void record_tally(struct session *session, const struct tally *tally) {
    struct record *record = &session->record;
    record_set_count(record, "exit_code", (uint64_t)session->ending.code);
    record_set_count(record, "products", tally->products);
    record_set_count(record, "on_card", tally->on_card);
    record_set_count(record, "handed_back", tally->handed_back);
    record_set_flag(record, "gmp_seen", tally->gmp_seen);
    if (!tally->gmp_seen)
        session_warn(session,
                     "nothing was accelerated: no product came through a shared GMP. The "
                     "program may have a static GMP, or one that calls itself directly, as "
                     "Ubuntu's does (-Bsymbolic-functions)");
    if (tally->noted)
        session_warn(session, tally->note);
}

static milu_status run(struct session *session) {
    struct context *context = session->context;
    const char *const *words = session->arguments.operands;
    struct tally *tally;
    if (!SYSTEM_HAS_PRELOAD)
        return context_fail(context, MILU_DEVICE,
                            SYSTEM_NAME " cannot preload a library into another program; run "
                                        "accelerate on Linux, or call milu_mul from the program");
    TRY(check_words(session));
    TRY(pass_settings(session, &tally));
    TRY(preload(context));
    double started = clock_seconds();
    int error = foreground_run(&session->ending, words, session->arguments.options.json);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot start %.200s: %s", words[0],
                            strerror(error));
    session_record_run(session, tally->on_card ? DEVICE_GPU : DEVICE_CPU,
                       clock_seconds() - started);
    record_tally(session, tally);
    return MILU_OK;
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    uint64_t products = record_count(record, "products");
    uint64_t handed_back = record_count(record, "handed_back");
    if (products + handed_back == 0) {
        if (record_flag(record, "gmp_seen"))
            fputs("nothing was accelerated: no product was long enough\n", stderr);
        return;
    }
    fprintf(stderr, "milu took %s product%s from GMP", count_grouped(products).text,
            count_plural(products));
    if (record_count(record, "on_card"))
        fprintf(stderr, ", %s of them on the card", record_grouped(record, "on_card").text);
    if (handed_back)
        fprintf(stderr, ", and handed %s back", count_grouped(handed_back).text);
    fputc('\n', stderr);
}

const struct command accelerate_command = {
    .name = "accelerate",
    .operands = "-- COMMAND...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .summary = "Run a GMP program with milu's faster products",
    .description =
        "Runs COMMAND unchanged, with its long products made and checked by milu. GMP's\n"
        "division, roots, conversion and gcd are built on products, and gain too. The\n"
        "exit code is COMMAND's. A line on stderr says how many products milu took.",
    .options = {OPTION_DEVICE, OPTION_THREADS, OPTION_THRESHOLD},
    .examples = {{"milu accelerate -- gp -q script.gp", "PARI/GP, on all threads"},
                 {"milu accelerate --device gpu -- python3 job.py", "gmpy2, on a card"}},
    .run = run,
    .summarize = summarize,
};
