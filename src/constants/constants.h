/* The constants that milu computes. docs/internals/adding-a-constant.md tells how to add one. */
#ifndef MILU_CONSTANTS_CONSTANTS_H
#define MILU_CONSTANTS_CONSTANTS_H

#include "run/constant.h"

enum { CONSTANT_K_MIN = 2, CONSTANT_K_MAX = 1000000000 };

extern const struct constant constant_pi, constant_pi_second;
extern const struct constant constant_e, constant_e_second;
extern const struct constant constant_phi, constant_gamma;
extern const struct constant constant_zeta3, constant_zeta3_second;
extern const struct constant constant_catalan, constant_catalan_second;
extern const struct constant constant_lemniscate, constant_lemniscate_second;

/* The first formula unless the second is asked for and exists. They leave the name empty. */
struct constant constant_sqrt(uint64_t k, bool second);
struct constant constant_log(uint64_t k, bool second);

/* A constant with its formulas, or a family whose name ends in K. */
struct constant_row {
    const char *name, *meaning;
    const char *example; /* a name that constant_find takes */
    const struct constant *first, *second;
    struct constant (*member)(uint64_t k, bool second);
};

extern const struct constant_row constant_table[];
extern const unsigned constant_table_rows;

/* Whether the word is a constant's name, or starts like that of a family's member. */
bool constant_is_meant(const char *word);

/* Refuses an unknown name, a K out of range, and a second formula that does not exist. */
milu_status constant_find(struct context *context, struct constant *constant, const char *name,
                          bool second);

#endif
