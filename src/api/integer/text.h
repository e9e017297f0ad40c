/* What milu_to_text and milu_from_text share. */
#ifndef MILU_API_INTEGER_TEXT_H
#define MILU_API_INTEGER_TEXT_H

#include "api/integer/arguments.h"

static inline milu_status require_base(milu_context *handle, int base) {
    if (base == 10 || base == 16)
        return MILU_OK;
    return context_fail(&handle->context, MILU_INVALID, "the base is %d; use 10 or 16", base);
}

static inline bool has_residue(const struct integer_cache *cache, struct limb_span number,
                               uint64_t residue) {
    uint64_t found;
    operation_residues(cache, &found, &number, 1);
    return found == residue;
}

/* Hex digits are the number's own bits. They need no engine, and are converted on the host. */
static inline milu_status convert_hex(const struct integer_cache *cache,
                                      bool (*attempt)(const struct integer_cache *, const void *),
                                      const void *self) {
    for (int attempts = 0; attempts < 2; attempts++) {
        bool right = attempt(cache, self);
        TRY(context_poll(cache->context));
        if (right)
            return MILU_OK;
    }
    return operation_blame(cache, "the conversion", false);
}

#endif
