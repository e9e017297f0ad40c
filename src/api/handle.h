/* The definition of milu_context. It is called a handle here, to tell it from struct context. */
#ifndef MILU_API_HANDLE_H
#define MILU_API_HANDLE_H

#include "api/integer/operation.h"
#include "base/options.h"
#include "base/os/stack.h"
#include "base/simd/float_state.h"
#include "base/thread_pool.h"

enum { FACTS_MAX = 6, FACT_BYTES = 160 };

struct fact {
    const char *name;
    char text[FACT_BYTES];
};

struct milu_context {
    struct context context;
    struct integer_cache integers;
    struct compute_options options;
    char *texts[COMPUTE_OPTION_IDS];  /* owned; what `options` was parsed from */
    char *added_scratch[FOLDERS_MAX]; /* likewise, the folders after that of "scratch" */
    int fact_count;
    struct fact facts[FACTS_MAX];

    struct thread_pool pool;
    milu_progress *progress; /* the host's, or NULL */
    void *progress_user;
    atomic_bool cancel_asked; /* from milu_cancel to milu_resume */

    /* For api/call.h */
    struct spare_stack stack;
    struct float_state host_floats;
};

/* Frees the texts of the options. */
void handle_clear_options(milu_context *handle);

/* Starts any computation but one on integers: clears the facts, frees the integers' engine, and
 * fails if the handle is cancelled. */
milu_status handle_begin(milu_context *handle);

/* Sets what milu_fact returns for `name`. A computation sets at most FACTS_MAX. */
void handle_set_fact(milu_context *handle, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* MILU_INVALID if the argument called `name` is NULL. */
static inline milu_status handle_require(milu_context *handle, bool given, const char *name) {
    return given ? MILU_OK : context_fail(&handle->context, MILU_INVALID, "%s is NULL", name);
}

/* Empties a caller's buffer, and checks that it holds `length` characters and a NUL. */
static inline milu_status handle_check_buffer(milu_context *handle, char *text, size_t size,
                                              uint64_t length) {
    TRY(handle_require(handle, text != NULL, "the buffer"));
    if (size > 0)
        text[0] = '\0';
    if (size <= length)
        return context_fail(&handle->context, MILU_INVALID,
                            "the buffer has %s bytes; give it at least %s",
                            count_grouped(size).text, count_grouped(length + 1).text);
    return MILU_OK;
}

#endif
