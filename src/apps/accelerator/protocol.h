/* What `milu accelerate` and libmilu-gmp.so tell each other. Settings go down in the environment,
 * and every process that the command starts adds to one tally in shared memory. */
#ifndef MILU_APPS_ACCELERATOR_PROTOCOL_H
#define MILU_APPS_ACCELERATOR_PROTOCOL_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/context.h"

#define THREADS_VARIABLE "MILU_GMP_THREADS"
#define DEVICE_VARIABLE "MILU_GMP_DEVICE"
#define THRESHOLD_VARIABLE "MILU_GMP_THRESHOLD"
#define TALLY_VARIABLE "MILU_GMP_TALLY"

enum { THRESHOLD_MAX = 1000000000 };

struct tally {
    atomic_bool gmp_seen; /* some call came through */
    _Atomic uint64_t products, on_card, handed_back;

    atomic_bool noted;                /* whoever sets this writes the note */
    char note[CONTEXT_MESSAGE_BYTES]; /* the first thing that went wrong; its last byte stays 0 */
};

#endif
