/* How workers hand their sums to each other. */
#ifndef MILU_RUN_DISTRIBUTED_LINK_H
#define MILU_RUN_DISTRIBUTED_LINK_H

#include <stddef.h>

#include "run/distributed/partition.h"

/* Messages between two workers arrive in order. A call may block, must end if either worker is
 * cancelled, and sets the context's message when it fails. */
struct link {
    milu_status (*send)(void *self, int to, const void *data, size_t bytes);
    milu_status (*receive)(void *self, int from, void *data, size_t bytes);
    void *self;
};

/* What goes ahead of a sum's limbs. None follow if the log is spoiled. */
struct link_header {
    uint64_t first, last; /* its terms, which the receiver holds to its own partition */
    uint64_t residue[PQT_PARTS];
    struct fault_log log;
};

/* Numbers cross in pieces of this size, through host memory. */
enum { LINK_PIECE_LIMBS = 1 << 18 };

/* All four leave a failure in the engine's status, and use no link on a dry engine. */

void link_send_number(struct engine *engine, const struct link *link, int to,
                      struct number *number);
void link_receive_number(struct engine *engine, const struct link *link, int from,
                         struct number *number);

/* Sends the sum with its residues, so that the next check covers the journey too, and with the
 * faults that the checker has seen. */
void link_send_sum(struct checker *checker, const struct link *link, int to,
                   struct partial_sum sum);

/* Gives the sum its numbers, and adds the sender's faults to the checker's. */
void link_receive_sum(struct checker *checker, const struct link *link, int from,
                      struct partial_sum *sum);

#endif
