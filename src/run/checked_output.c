#include "run/checked_output.h"

#include <string.h>

#include "base/hash61.h"
#include "base/tasks.h"
#include "run/check.h"

/* A piece is hashed and then written while it is still in cache. */
enum { PARTS_MAX = 64, PART_DIGITS = 1 << 19 };

struct part_hash {
    uint64_t hash; /* weighted by the part's place in the piece */
    bool clean;    /* every byte was a digit */
};

struct piece {
    const char *digits;
    uint64_t count;
    unsigned base;
    struct part_hash *parts;
};

static void hash_part(const void *work, uint64_t part, void *scratch) {
    (void)scratch;
    const struct piece *piece = work;
    uint64_t first = part * PART_DIGITS, length = word_min(PART_DIGITS, piece->count - first);
    uint64_t hash = 0;
    bool clean = hash61_append(&hash, piece->digits + first, length, piece->base);
    uint64_t weight = hash61_power(piece->base, piece->count - first - length);
    piece->parts[part] = (struct part_hash){hash61_multiply(hash, weight), clean};
}

static bool append(struct outlet *outlet, const char *digits, uint64_t count) {
    const struct context *context = outlet->run->context;
    unsigned base = outlet->run->request->base;
    uint64_t part_count = ceil_div(count, PART_DIGITS);
    struct part_hash parts[PARTS_MAX];
    tasks_run_all(context, context->threads, part_count, hash_part,
                  &(struct piece){digits, count, base, parts});
    bool clean = true;
    outlet->hash = hash61_multiply(outlet->hash, hash61_power(base, count));
    for (uint64_t part = 0; part < part_count; part++) {
        outlet->hash = hash61_add(outlet->hash, parts[part].hash);
        clean &= parts[part].clean;
    }
    outlet->count += count;
    return clean;
}

static void remember_last(char *last, const char *digits, uint64_t count) {
    uint64_t fresh = word_min(count, LAST_DIGITS);
    uint64_t known = strlen(last);
    uint64_t kept = word_min(known, LAST_DIGITS - fresh);
    memmove(last, last + known - kept, kept);
    memcpy(last + kept, digits + count - fresh, fresh);
    last[kept + fresh] = '\0';
}

static milu_status put_piece(struct outlet *outlet, char *digits, uint64_t count) {
    struct run *run = outlet->run;
    if (run_injects(run, FAULT_WRITE))
        digits[count / 2] ^= 1;
    run_switch(run, PHASE_CHECK);
    bool clean = append(outlet, digits, count);
    bool last = outlet->count == run->request->digits;
    if (!run->request->unchecked && (!clean || (last && outlet->hash != outlet->forecast)))
        return check_fail(run, "output");
    remember_last(run->result->last_digits, digits, count);
    run->result->hash61 = outlet->hash;
    run_switch(run, PHASE_WRITE);
    if (run->sink) {
        run->emitted = true;
        TRY(run->sink->put(run->sink->self, digits, count, outlet->hash));
    }
    run_switch(run, PHASE_CONVERT);
    return context_poll(run->context);
}

static milu_status put(void *self, char *digits, uint64_t count) {
    struct outlet *outlet = self;
    uint64_t parts = word_min(PARTS_MAX, 4 * (uint64_t)outlet->run->context->threads);
    count = word_min(count, outlet->run->request->digits - outlet->count);
    for (uint64_t done = 0; done < count; done += parts * PART_DIGITS)
        TRY(put_piece(outlet, digits + done, word_min(parts * PART_DIGITS, count - done)));
    return MILU_OK;
}

/* The sink writes the 3 itself. The forecast includes X's integer part, so the hash tests that too.
 */
void outlet_init(struct outlet *outlet, struct run *run, uint64_t forecast) {
    *outlet = (struct outlet){{put, outlet}, run, forecast, 3, 0};
    run->result->last_digits[0] = '\0';
}
