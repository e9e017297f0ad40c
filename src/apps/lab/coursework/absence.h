/* Why a machine lacks a model, and how to get it. */
#ifndef MILU_APPS_LAB_COURSEWORK_ABSENCE_H
#define MILU_APPS_LAB_COURSEWORK_ABSENCE_H

#include "apps/lab/sweep/sweep.h"

/* Each is a phrase without a full stop. */
struct absence {
    struct label cause;
    const char *remedy;
};

/* `message` is that of the failure, or a note made from this function's English. Its cause ends at
 * the first semicolon. One that is not known here stays in English. */
struct absence absence_explain(enum model model, const char *message, enum language language);

#endif
