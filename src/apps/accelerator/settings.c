#include "apps/accelerator/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/shared_memory.h"
#include "base/os/thread.h"

/* From bench_api_integers on an H100, against its host's 16 threads. */
enum { CARD_LIMBS_MIN = 1 << 14 };

struct settings settings;

void tally_note(const char *format, ...) {
    if (atomic_exchange(&settings.tally->noted, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(settings.tally->note, sizeof settings.tally->note - 1, format, arguments);
    va_end(arguments);
}

/* The launcher checks its options, so only a variable that was set by hand can be wrong. */
static void warn_unless_read(const struct context *context, milu_status status, const char *name) {
    if (status != MILU_OK)
        fprintf(stderr, "libmilu-gmp: %s is ignored: %s\n", name, context->message);
}

static const char *read_option(struct context *context, const char *name, int id) {
    const char *text = getenv(name);
    if (!text || !*text)
        return "";
    struct compute_options trial = settings.options;
    milu_status status = option_parse(context, &trial, &compute_option_table[id], text);
    warn_unless_read(context, status, name);
    if (status == MILU_OK)
        settings.options = trial;
    return text;
}

static void read_threshold(struct context *context) {
    const char *text = getenv(THRESHOLD_VARIABLE);
    if (!text || !*text)
        return;
    uint64_t limbs;
    milu_status status =
        option_parse_count(context, &limbs, text, "the threshold", 1, THRESHOLD_MAX);
    warn_unless_read(context, status, THRESHOLD_VARIABLE);
    if (status != MILU_OK)
        return;
    settings.min.shorter = word_min(settings.min.shorter, limbs);
    settings.min.product = settings.min.square = limbs;
    settings.wrapped_min = settings.min;
    settings.card_limbs_min = 0;
}

static void load(void) {
    static struct tally unread;
    static struct context context;
    struct tally *shared = shared_memory_open(getenv(TALLY_VARIABLE), sizeof *shared);
    settings.tally = shared ? shared : &unread;
    settings.tally->gmp_seen = true;

    /* Above the library's, since holding the host's signals takes up to ten system calls. */
    settings.min = integer_thresholds_default(isa_best());
    settings.min.product += settings.min.product / 4;
    settings.min.square += settings.min.square / 4;
    settings.wrapped_min = settings.min;
    settings.wrapped_min.product += settings.min.product / 2;
    settings.wrapped_min.square += settings.min.square / 2;
    settings.card_limbs_min = CARD_LIMBS_MIN;
    read_threshold(&context);
    read_option(&context, THREADS_VARIABLE, OPTION_THREADS);
    snprintf(settings.device, sizeof settings.device, "%s",
             read_option(&context, DEVICE_VARIABLE, OPTION_DEVICE));
}

void settings_load(void) {
    static struct once once;
    once_run(&once, load);
}
