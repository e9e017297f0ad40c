/* Task and sum lines. Few inputs would pass the checksum, so each is also tried with a true one. */
#include "fuzz.h"

#include <inttypes.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bbp/bbp.h"
#include "estimate/estimate.h"
#include "task/ledger.h"
#include "task/reader.h"

static void parse_signed(struct context *context, const uint8_t *data, size_t size) {
    char line[TASK_LINE_BYTES];
    size_t length = strnlen((const char *)data, size < 600 ? size : 600);
    memcpy(line, data, length);
    snprintf(line + length, 17, "%016" PRIx64, (uint64_t)XXH64(line, length, 0));
    for (enum task_kind kind = TASK_TO_DO; kind <= TASK_DONE; kind++) {
        struct task task;
        if (task_parse(context, &task, kind, line) != MILU_OK)
            continue;
        const struct sum_job *job = &task.job.sum;
        uint64_t first = task_first_unit(&task.job, task.index);
        uint64_t last = task_first_unit(&task.job, task.index + 1);
        REQUIRE(strcmp(task_format(&task).text, line) == 0);
        REQUIRE(first <= last && last <= job->units && job->precision <= ACCUMULATOR_BITS);
        if (job->formula == SUM_BELLARD) {
            bbp_finish((char[BBP_COUNT_MAX + 1]){0}, &task.sum, job);
            REQUIRE(sum_range(context, &task.sum, job, first, first + (first < last)) == MILU_OK);
        } else {
            estimate_finish(&(struct estimate){0}, &task.sum, job);
        }
    }
}

static void merge(struct context *context, const char *path, bool skip_damaged) {
    struct task_ledger ledger = {.context = context};
    struct task_reader reader = {
        .kind = TASK_DONE, .skip_damaged = skip_damaged, .take = task_ledger_add, .self = &ledger};
    milu_status status = task_read(context, &reader, path);
    REQUIRE(status == MILU_OK || status == MILU_INVALID);
    REQUIRE(skip_damaged || reader.damaged == 0);
    if (status == MILU_OK && task_ledger_check(&ledger) == MILU_OK)
        for (uint64_t index = 0; index < ledger.job.tasks; index++)
            REQUIRE(task_ledger_state(&ledger, index) == TASK_COUNTED);
    task_ledger_clear(&ledger);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct context context;
    context_init(&context);
    parse_signed(&context, data, size);
    struct fuzz_file file = fuzz_file(data, size);
    merge(&context, file.path, false);
    merge(&context, file.path, true);
    close(file.descriptor);
    return 0;
}
