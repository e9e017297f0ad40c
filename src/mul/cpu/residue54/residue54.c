/* The tables of horner.h, and long numbers cut into parts for threads. */
#include "mul/cpu/residue54.h"

#include "base/isa.h"
#include "mul/cpu/residue54/kernel.h"

/* A part is a task, so a cancelled check ends within one. Joining parts costs a power and a
 * multiplication each, so there are only enough for the threads to finish together. */
enum { PARTS_MAX = 128, PARTS_PER_THREAD = 3, PART_LIMBS_MAX = 1 << 20 };

struct parts {
    const struct residue54 *tables;
    const struct limb_span *spans;
    uint64_t limbs;                          /* in each part but the last of a span */
    uint64_t first[RESIDUE54_SPANS_MAX + 1]; /* part of each span, and the end of the last */
    uint64_t *residues;
};

uint64_t residue54_power(uint64_t base, uint64_t exponent) {
    uint64_t power = 1;
    for (uint64_t square = base; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = residue54_multiply(power, square);
        square = residue54_multiply(square, square);
    }
    return power;
}

static void set_halves(uint64_t halves[2], uint64_t weight) {
    halves[0] = weight & ((UINT64_C(1) << RESIDUE54_HALF_BITS) - 1);
    halves[1] = weight >> RESIDUE54_HALF_BITS;
}

void residue54_init(struct residue54 *tables, enum isa isa) {
    uint64_t limb = residue54_power(2, 64);
    uint64_t row = residue54_power(2, UINT64_C(64) * isa_lanes(isa));
    uint64_t weight = 1;
    tables->isa = isa;
    for (int i = 0; i < RESIDUE54_ROWS; i++) {
        set_halves(tables->row[i], weight);
        weight = residue54_multiply(weight, row);
    }
    for (int i = 0; i < RESIDUE54_SUMS; i++) {
        uint64_t *lane = tables->lane[i];
        lane[0] = (UINT64_C(1) << (i / 2 * 32 + i % 2 * RESIDUE54_HALF_BITS)) % RESIDUE54_PRIME;
        for (int j = 1; j < RESIDUE54_LANES_MAX; j++)
            lane[j] = residue54_multiply(lane[j - 1], limb);
        set_halves(tables->row[RESIDUE54_ROWS + i], residue54_multiply(weight, lane[0]));
    }
}

static void part_task(const void *work, uint64_t index, void *scratch) {
    static residue54_kernel *const kernels[] =
        PER_ISA(residue54_portable, residue54_avx2, residue54_avx512, residue54_neon);
    (void)scratch;
    const struct parts *parts = work;
    unsigned which = 0;
    while (index >= parts->first[which + 1])
        which++;
    struct limb_span span = parts->spans[which];
    uint64_t start = (index - parts->first[which]) * parts->limbs;
    struct limb_span part = {span.limbs + start, word_min(span.count - start, parts->limbs)};
    parts->residues[index] = kernels[parts->tables->isa](parts->tables, part);
}

/* PARTS_MAX overrules PART_LIMBS_MAX. */
static uint64_t part_limbs(uint64_t total, int threads) {
    uint64_t share = threads > 1 ? total / (PARTS_PER_THREAD * (uint64_t)threads) : total;
    share = word_max(word_min(share, PART_LIMBS_MAX), RESIDUE54_THREAD_LIMBS);
    return word_max(share, ceil_div(total, PARTS_MAX));
}

void residue54_take(const struct residue54 *tables, uint64_t *residues,
                    const struct limb_span *spans, unsigned count, const struct workers *workers) {
    uint64_t of_part[PARTS_MAX + RESIDUE54_SPANS_MAX];
    uint64_t total = 0;
    for (unsigned i = 0; i < count; i++)
        total += spans[i].count;
    struct parts parts = {tables, spans, part_limbs(total, workers->threads), .residues = of_part};
    for (unsigned i = 0; i < count; i++)
        parts.first[i + 1] = parts.first[i] + sub_saturating(spans[i].count, 1) / parts.limbs + 1;
    tasks_run(workers, parts.first[count], part_task, &parts);

    bool cancelled = context_cancelled(workers->context);
    uint64_t step = parts.first[count] > count ? residue54_power(2, 64 * parts.limbs) : 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t part = parts.first[i + 1] - 1;
        residues[i] = cancelled ? 0 : of_part[part];
        while (!cancelled && part-- > parts.first[i])
            residues[i] = residue54_add(residue54_multiply(residues[i], step), of_part[part]);
    }
}
