/* Digit extraction that survives being killed. */
#ifndef MILU_BBP_RESUME_H
#define MILU_BBP_RESUME_H

#include "bbp/bbp.h"

struct checkpoint;

struct extract_scratch {
    const char *path;
    struct checkpoint **finished;                     /* as in digits_request */
    void (*notice)(void *listener, const char *text); /* may be NULL */
    void *listener;

    bool resumed;
    unsigned damaged_checkpoints;
};

/* bbp_prove for a job straight from bbp_plan, with checkpoints in a folder. */
milu_status extract_prove(struct context *context, char *hex, struct sum_job *job,
                          struct extract_scratch *scratch);

#endif
