/* Each worker's columns end in a carry for every row, which goes to the rank that has its place in
 * the result. */

#include "base/gmp_guarded.h"
#include "engine/distributed/product.h"

/* Where a worker's last carry of a row belongs; past every position if it has no columns. */
static uint64_t carry_position(const struct product *product, unsigned worker, uint64_t row) {
    struct span columns = matrix_columns(product->matrix, worker);
    return span_limbs(columns) ? run_of(product, columns, row).last : UINT64_MAX;
}

/* The first of its positions that the result has. A carry that has none gives UINT64_MAX. */
static uint64_t carry_target(struct placed result, uint64_t position) {
    bool reaches = position < positions_of(result).last && position + CARRY_LIMBS > result.shift;
    return reaches ? word_max(position, result.shift) : UINT64_MAX;
}

/* Calls `visit` for each carry that belongs in this rank's part, and returns how many there are. */
typedef void carry_visitor(struct product *product, void *self, unsigned worker, uint64_t position,
                           uint64_t index);

static uint64_t each_own_carry(struct product *product, struct placed result, carry_visitor *visit,
                               void *self) {
    struct span own = positions_on(product, result, own_rank(product->dist));
    struct span rows = rows_of(product, own);
    uint64_t count = 0;
    for (unsigned worker = 0; worker < product->matrix->workers; worker++)
        for (uint64_t row = sub_saturating(rows.first, 2); row < rows.last; row++) {
            uint64_t position = carry_position(product, worker, row);
            uint64_t target = carry_target(result, position);
            if (target >= own.first && target < own.last && visit)
                visit(product, self, worker, position, count);
            count += target >= own.first && target < own.last;
        }
    return count;
}

struct delivery {
    struct placed result;
    struct number *arrived;
    struct carry out; /* of this rank's part */
};

static void expect_carry(struct product *product, void *self, unsigned worker, uint64_t position,
                         uint64_t index) {
    const struct delivery *delivery = self;
    (void)position;
    exchange_add(product->dist, 0, RECEIVE, rank_at(product, worker),
                 (struct slice){delivery->arrived, index * CARRY_LIMBS, CARRY_LIMBS});
}

/* Limbs of it that lie below the result are dropped. */
static void add_carry(struct product *product, void *self, unsigned worker, uint64_t position,
                      uint64_t index) {
    struct delivery *delivery = self;
    struct placed result = delivery->result;
    uint64_t target = carry_target(result, position), dropped = target - position;
    struct carry carry = {0};
    (void)worker;
    number_load(
        product->dist->local, carry.limb,
        (struct slice){delivery->arrived, index * CARRY_LIMBS + dropped, CARRY_LIMBS - dropped});
    struct slice above =
        part_slice(product->dist, result.slice.number,
                   (struct span){target - result.shift, result.slice.number->limbs});
    carry = local_add_carry(product->dist, above, carry);
    mpn_add_n(delivery->out.limb, delivery->out.limb, carry.limb, CARRY_LIMBS);
}

void row_carries_deliver(struct product *product, struct placed result) {
    struct distributed *dist = product->dist;
    struct partition partition = partition_of(&dist->engine, result.slice.number);
    uint64_t rows = product->layout.rows, expected = each_own_carry(product, result, NULL, NULL);
    struct number *leaving = local_create(dist, rows * CARRY_LIMBS);
    struct delivery delivery = {result, local_create(dist, (expected + 1) * CARRY_LIMBS), {{0}}};
    if (dist->engine.setup.dry) {
        exchange_count(dist, 1, 0, 0);
    } else {
        number_store(dist->local, slice_all(leaving), product->carries->limb);
        for (uint64_t row = 0; row < rows; row++) {
            uint64_t target = carry_target(result, carry_position(product, product->index, row));
            if (target != UINT64_MAX)
                exchange_add(dist, 0, SEND, partition_owner(partition, target - result.shift),
                             (struct slice){leaving, row * CARRY_LIMBS, CARRY_LIMBS});
        }
        each_own_carry(product, result, expect_carry, &delivery);
        exchange_start(dist, 0);
        exchange_finish(dist, 0);
        each_own_carry(product, result, add_carry, &delivery);
    }
    number_release(dist->local, leaving);
    number_release(dist->local, delivery.arrived);
    part_pass_carries(dist, result.slice.number, delivery.out);
}
