/* Products of numbers in files, through the four-step table and in a small memory budget. */
#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/path.h"
#include "mul/cpu/ntt/four_step.h"
#include "mul/cpu/ntt/prime.h"
#include "support/job_oracle.h"

/* Each file holds a matrix, row after row: of limbs for a number, of elements for residues. */
struct disk_product {
    const struct four_step_table *table;
    struct four_step_layout layout;
    struct four_step_call call;
    char *buffer; /* four_step_buffer_bytes */
    int operand[PRODUCT_OPERANDS_MAX], result[PRODUCT_RESULTS_MAX];
    int residues[FOUR_STEP_PRIMES_MAX][PRODUCT_OPERANDS_MAX];
};

enum direction { READ, WRITE };

static int zero_file(uint64_t bytes) {
    int file;
    assert_int_equal(file_open_temporary(&file, path_of_temporary_folder()), 0);
    assert_int_equal(file_resize(file, bytes), 0);
    return file;
}

static void transfer(enum direction direction, int file, void *data, uint64_t bytes, uint64_t at) {
    assert_int_equal(direction == READ ? file_read_at(file, data, bytes, at)
                                       : file_write_at(file, data, bytes, at),
                     0);
}

/* `unit` is the bytes that 64 columns take. */
static void transfer_panel(enum direction direction, const struct four_step_layout *layout,
                           int file, void *data, struct four_step_panel panel, uint64_t rows,
                           uint64_t unit) {
    uint64_t run = panel.width / 64 * unit;
    for (uint64_t row = 0; row < rows; row++)
        transfer(direction, file, (char *)data + row * run, run,
                 (row * layout->columns + panel.column) / 64 * unit);
}

static struct four_step_panel panel_at(const struct four_step_layout *layout, uint64_t column) {
    return (struct four_step_panel){column, word_min(layout->width, layout->columns - column)};
}

static uint64_t panel_bytes(const struct four_step_layout *layout) {
    return layout->rows * layout->width * layout->element_bytes;
}

static void transform_operand(const struct disk_product *product, unsigned i) {
    const struct four_step_layout *layout = &product->layout;
    struct product_operand operand = layout->shape.operand[i];
    uint64_t runs =
        ceil_div(operand.limbs + operand.shift, four_step_limbs(layout, layout->columns));
    uint64_t *limbs = (uint64_t *)(product->buffer + panel_bytes(layout));
    for (uint64_t column = 0; column < layout->columns; column += layout->width) {
        struct four_step_panel panel = panel_at(layout, column);
        transfer_panel(READ, layout, product->operand[i], limbs, panel, runs,
                       UINT64_C(8) * layout->bits);
        for (unsigned prime = 0; prime < layout->primes; prime++) {
            struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
            elements[prime] = (struct four_step_elements){product->buffer, panel.width};
            assert_int_equal(product->table->forward(&product->call, elements, limbs, runs, panel,
                                                     prime, prime + 1),
                             MILU_OK);
            transfer_panel(WRITE, layout, product->residues[prime][i], product->buffer, panel,
                           layout->rows, UINT64_C(64) * layout->element_bytes);
        }
    }
}

static void convolve_rows(const struct disk_product *product, unsigned prime) {
    const struct four_step_layout *layout = &product->layout;
    uint64_t bytes = layout->columns * layout->element_bytes;
    void *rows[PRODUCT_OPERANDS_MAX] = {0};
    for (uint64_t row = 0; row < layout->rows; row++) {
        for (unsigned i = 0; i < layout->shape.operands; i++) {
            rows[i] = product->buffer + i * bytes;
            transfer(READ, product->residues[prime][i], rows[i], bytes, row * bytes);
        }
        assert_int_equal(product->table->convolve(&product->call, rows, row, 1, prime), MILU_OK);
        for (unsigned r = 0; r < layout->shape.results; r++)
            transfer(WRITE, product->residues[prime][r], rows[r], bytes, row * bytes);
    }
}

static void add_row_carries(const struct four_step_layout *layout, int file,
                            const struct four_step_carry carries[]) {
    enum { BLOCK = 32 };
    uint64_t row_limbs = four_step_limbs(layout, layout->columns);
    for (uint64_t row = 1; row < layout->rows; row++) {
        struct four_step_carry carry = carries[row - 1];
        uint64_t at = row * row_limbs;
        for (; !mpn_zero_p(carry.limb, FOUR_STEP_CARRY_LIMBS) && at < layout->rows * row_limbs;
             at += BLOCK) {
            uint64_t block[BLOCK];
            transfer(READ, file, block, sizeof block, 8 * at);
            carry = (struct four_step_carry){
                {mpn_add(block, block, BLOCK, carry.limb, FOUR_STEP_CARRY_LIMBS)}};
            transfer(WRITE, file, block, sizeof block, 8 * at);
        }
    }
}

static void finish_result(const struct disk_product *product, unsigned r) {
    const struct four_step_layout *layout = &product->layout;
    uint64_t *limbs = (uint64_t *)(product->buffer + layout->primes * panel_bytes(layout));
    struct four_step_carry *carries =
        (void *)(limbs + layout->rows * four_step_limbs(layout, layout->width));
    memset(carries, 0, layout->rows * sizeof *carries);
    for (uint64_t column = 0; column < layout->columns; column += layout->width) {
        struct four_step_panel panel = panel_at(layout, column);
        struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
        for (unsigned prime = 0; prime < layout->primes; prime++) {
            elements[prime] = (struct four_step_elements){
                product->buffer + prime * panel_bytes(layout), panel.width};
            transfer_panel(READ, layout, product->residues[prime][r], elements[prime].start, panel,
                           layout->rows, UINT64_C(64) * layout->element_bytes);
        }
        assert_int_equal(product->table->backward(&product->call, limbs, carries, elements, panel),
                         MILU_OK);
        transfer_panel(WRITE, layout, product->result[r], limbs, panel, layout->rows,
                       UINT64_C(8) * layout->bits);
    }
    add_row_carries(layout, product->result[r], carries);
}

static void open_files(struct disk_product *product, const struct job *job) {
    const struct four_step_layout *layout = &product->layout;
    const struct product_shape *shape = &job->shape;
    uint64_t limbs = layout->rows * four_step_limbs(layout, layout->columns);
    for (unsigned i = 0; i < shape->operands; i++) {
        product->operand[i] = zero_file(8 * limbs);
        transfer(WRITE, product->operand[i], (void *)job->operand[i], 8 * shape->operand[i].limbs,
                 8 * shape->operand[i].shift);
        for (unsigned prime = 0; prime < layout->primes; prime++)
            product->residues[prime][i] = zero_file(0);
    }
    for (unsigned r = 0; r < shape->results; r++)
        product->result[r] =
            zero_file(8 * word_max(limbs, shape->result[r].first + shape->result[r].count));
}

static void close_files(const struct disk_product *product, const struct job *job) {
    for (unsigned r = 0; r < job->shape.results; r++) {
        struct product_window window = job->shape.result[r];
        transfer(READ, product->result[r], job->result[r], 8 * window.count, 8 * window.first);
        file_close(product->result[r]);
    }
    for (unsigned i = 0; i < job->shape.operands; i++) {
        file_close(product->operand[i]);
        for (unsigned prime = 0; prime < product->layout.primes; prime++)
            file_close(product->residues[prime][i]);
    }
}

static void *open_table(struct context *context) {
    void *state;
    uint64_t bytes;
    assert_int_equal(four_step_cpu.open(&state, &bytes, context, NULL), MILU_OK);
    return state;
}

static void check_on_disk(const struct product_shape *shape, enum fill fill, enum isa isa,
                          int threads, uint64_t memory, uint64_t *seed) {
    struct context context;
    struct job job;
    struct disk_product product = {.table = &four_step_cpu};
    const struct four_step_layout *layout = &product.layout;
    context_init(&context);
    context.isa = isa;
    void *state = open_table(&context);
    job_init(&job, shape, fill, seed);
    assert_true(product.table->plan(&product.layout, state, shape, threads, 1, memory));
    assert_true(layout->workspace_bytes + four_step_buffer_bytes(layout) <= memory);
    product.buffer = workspace_allocate(four_step_buffer_bytes(layout));
    product.call = (struct four_step_call){state, &context, layout,
                                           workspace_allocate(layout->workspace_bytes)};

    open_files(&product, &job);
    for (unsigned i = 0; i < shape->operands; i++)
        transform_operand(&product, i);
    for (unsigned prime = 0; prime < layout->primes; prime++)
        convolve_rows(&product, prime);
    for (unsigned r = 0; r < shape->results; r++)
        finish_result(&product, r);
    close_files(&product, &job);

    job_check(&job);
    job_clear(&job);
    workspace_free(product.call.workspace);
    workspace_free(product.buffer);
    four_step_cpu.close(state);
}

static struct product_shape balanced_shape(uint64_t n) {
    return (struct product_shape){PRODUCT_EXACT, 2, 1, {{n, 0}, {n, 0}}, {{1, {{0, 1}}, 0, 2 * n}}};
}

static void test_product_of_eight_mebibytes_in_three(void **state) {
    (void)state;
    skip_if_small();
    uint64_t seed = 1;
    struct product_shape shape = balanced_shape(1 << 19);
    check_on_disk(&shape, FILL_RANDOM, isa_best(), 2, 3 << 20, &seed);
}

static void test_random_jobs(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < scaled(1, 3) * JOB_CHECKED; i++) {
        struct product_shape shape = job_random_shape(
            i % JOB_CHECKED, random_size(&seed, 3000, scaled(15000, 100000)), &seed);
        check_on_disk(&shape, i % FILL_KINDS, random_isa(&seed), (int)random_between(&seed, 1, 3),
                      random_size(&seed, 2 << 20, 8 << 20), &seed);
    }
}

static void test_plans_for_huge_products(void **state) {
    (void)state;
    static const struct {
        uint64_t limbs, memory, run_bytes;
    } cases[] = {{52000000, 400 << 20, 1 << 20},
                 {UINT64_C(140000000000), UINT64_C(5000000000), 1 << 17},
                 {UINT64_C(650000000000), UINT64_C(60000000000), 1 << 20}};
    struct context context;
    context_init(&context);
    void *opened = open_table(&context);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct product_shape shape = balanced_shape(cases[i].limbs);
        struct four_step_layout layout;
        assert_true(four_step_cpu.plan(&layout, opened, &shape, 8, 1, cases[i].memory));
        assert_true(layout.workspace_bytes + four_step_buffer_bytes(&layout) <= cases[i].memory);
        assert_true(layout.rows * four_step_limbs(&layout, layout.columns) >= 2 * cases[i].limbs);
        assert_true(layout.width * layout.element_bytes >= cases[i].run_bytes);
        assert_false(four_step_cpu.plan(&layout, opened, &shape, 8, 1, 1 << 20));
    }
    four_step_cpu.close(opened);
}

/* Near a multiple of p/2, where a reduced residue is largest or changes its sign, or anywhere. All
 * are within the 6.15p that the kernels allow. */
static double hard_residue(int64_t p, uint64_t *seed) {
    int64_t halves = (int64_t)random_between(seed, 0, 24) - 12;
    int64_t reach = random_word(seed) % 4 ? 2 : p / 8;
    int64_t value = halves * p / 2 + (int64_t)random_between(seed, 0, 2 * (uint64_t)reach) - reach;
    return (double)value;
}

static void check_packing(const struct four_step_call *call, unsigned prime, uint64_t count,
                          uint64_t *seed) {
    int64_t p = (int64_t)prime_value(prime);
    double *given = malloc(count * sizeof *given), *found = malloc(count * sizeof *found);
    uint64_t *packs = malloc(ceil_div(count, four_step_cpu.pack_elements) * FOUR_STEP_PACK_BYTES);
    for (uint64_t i = 0; i < count; i++)
        given[i] = hard_residue(p, seed);
    four_step_cpu.pack(call, packs, given, count, prime);
    four_step_cpu.unpack(call, found, packs, count);
    for (uint64_t i = 0; i < count; i++) {
        assert_true(found[i] == trunc(found[i]));
        assert_true(fabs(found[i]) <= fmax(fabs(given[i]), (double)p / 2 + 1));
        assert_int_equal(((int64_t)found[i] - (int64_t)given[i]) % p, 0);
    }
    free(packs);
    free(found);
    free(given);
}

static void test_packing_keeps_every_residue(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (enum isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!isa_runs(isa))
            continue;
        struct context context;
        context_init(&context);
        context.isa = isa;
        struct four_step_call call = {.state = open_table(&context)};
        for (unsigned prime = 0; prime < PRIMES_MAX; prime++)
            for (uint64_t count = 128; count <= 3 * four_step_cpu.pack_elements; count += 128)
                check_packing(&call, prime, count, &seed);
        four_step_cpu.close(call.state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_product_of_eight_mebibytes_in_three),
        cmocka_unit_test(test_random_jobs),
        cmocka_unit_test(test_plans_for_huge_products),
        cmocka_unit_test(test_packing_keeps_every_residue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
