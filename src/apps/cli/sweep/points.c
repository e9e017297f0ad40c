/* From the lists on the command line to the list of points. */
#include <inttypes.h>
#include <stdlib.h>

#include "apps/cli/sweep/study.h"
#include "base/card.h"
#include "base/os/machine.h"

static const struct count_list unset = {1, {0}}, one = {1, {1}};

struct count_list study_doubling_threads(void) {
    struct count_list list = {0};
    uint64_t all = (uint64_t)machine_threads();
    for (uint64_t threads = 1; threads < all; threads *= 2)
        list.entries[list.length++] = threads;
    list.entries[list.length++] = all;
    return list;
}

static const struct count_list *given_or(const struct count_list *list,
                                         const struct count_list *otherwise) {
    return list->length ? list : otherwise;
}

static milu_status choose_devices(struct study *study, struct device_list *devices) {
    const struct option_values *options = study->options;
    bool threads = options->threads_list.length;
    bool shapes = options->grid_list.length || options->block_list.length;
    *devices = options->device_list;
    if (devices->length == 0) {
        bool no_lists = !threads && !shapes && !options->ranks_list.length;
        if (threads || !shapes)
            devices->entries[devices->length++].kind = DEVICE_CPU;
        if (shapes || (no_lists && study->sweep.machine.gpu[0]))
            devices->entries[devices->length++].kind = DEVICE_GPU;
    }
    for (int i = 0; i < devices->length; i++) {
        threads &= devices->entries[i].kind != DEVICE_CPU;
        shapes &= devices->entries[i].kind < DEVICE_GPU;
    }
    if (threads || shapes)
        return context_fail(study->context, MILU_INVALID, "%s",
                            threads ? "--threads applies to CPU points; add --device cpu"
                                    : "--grid and --block apply to GPU points; add --device gpu");
    return MILU_OK;
}

static const char *device_text(struct study *study, const struct device_choice *device) {
    const char *text = device_kind_name(device->kind);
    for (int i = 0; i < device->workers; i++)
        text = study_text(study, "%s%c%d", text, i ? ',' : ':', device->index[i]);
    return text;
}

/* Opens the cards now, so that no point's time includes their start, and finds the largest grid and
 * block that all of them accept. Skipped for MPI ranks, which may be on other machines. */
static milu_status open_cards(struct study *study, struct card *limits,
                              const struct device_choice *device) {
    *limits = (struct card){.block_max = INT32_MAX, .grid_max = INT32_MAX};
    if (device->kind != DEVICE_GPU || study->options->ranks_list.length)
        return MILU_OK;
    struct device_choice cards;
    study->context->device = *device;
    TRY(card_workers(study->context, &cards));
    for (int i = 0; i < cards.workers; i++) {
        struct card card;
        TRY(card_open(study->context, &card, cards.index[i]));
        limits->block_max = (int)fmin(limits->block_max, card.block_max);
        limits->grid_max = (int)fmin(limits->grid_max, card.grid_max);
    }
    return MILU_OK;
}

static milu_status add_point(struct study *study, struct point point, const struct card *limits) {
    struct sweep *sweep = &study->sweep;
    if (sweep->count == SWEEP_POINTS_MAX)
        return context_fail(study->context, MILU_INVALID,
                            "the lists make more than %d points; shorten them", SWEEP_POINTS_MAX);
    struct session parsed;
    milu_status status =
        study_parse(&parsed, study->context, study->words, study_point_words(study, &point));
    session_clear(&parsed);
    if (point.block > (uint64_t)limits->block_max)
        point.note = study_text(study, "a block has at most %d threads", limits->block_max);
    else if (point.grid > (uint64_t)limits->grid_max)
        point.note = study_text(study, "a grid has at most %d blocks", limits->grid_max);
    point.status = point.note[0] ? POINT_ILLEGAL : POINT_OK;
    sweep->points[sweep->count++] = point;
    return status;
}

static milu_status add_launches(struct study *study, struct point point,
                                const struct count_list *grids, const struct count_list *blocks,
                                const struct card *limits) {
    for (int i = 0; i < grids->length * blocks->length; i++) {
        point.grid = grids->entries[i / blocks->length];
        point.block = blocks->entries[i % blocks->length];
        TRY(add_point(study, point, limits));
    }
    return MILU_OK;
}

static milu_status add_device(struct study *study, struct point point, enum device_kind kind,
                              const struct card *limits) {
    static const struct count_list classic_blocks = {3, {10, 100, 1000}};
    const struct option_values *options = study->options;
    if (kind == DEVICE_AUTO)
        return add_point(study, point, limits);
    if (kind == DEVICE_CPU) {
        const struct count_list *threads =
            given_or(&options->threads_list, point.mpi ? &one : &study->usual_threads);
        for (int i = 0; i < threads->length; i++) {
            point.threads = threads->entries[i];
            TRY(add_point(study, point, limits));
        }
        return MILU_OK;
    }
    if (study->classic && kind == DEVICE_GPU && !options->grid_list.length &&
        !options->block_list.length)
        TRY(add_launches(study, point, &one, &classic_blocks, limits));
    return add_launches(study, point, given_or(&options->grid_list, &unset),
                        given_or(&options->block_list, &unset), limits);
}

milu_status study_list_points(struct study *study) {
    struct device_list devices;
    struct card limits[DEVICE_LIST_MAX] = {0};
    TRY(choose_devices(study, &devices));
    for (int i = 0; i < devices.length; i++)
        TRY(open_cards(study, &limits[i], &devices.entries[i]));
    const struct count_list *ranks = given_or(&study->options->ranks_list, &one);
    struct point point = point_blank();
    point.mpi = study->options->ranks_list.length > 0;
    for (int size = 0; size < study->sizes.length; size++) {
        point.size = study->sizes.entries[size];
        for (int i = 0; i < devices.length * ranks->length; i++) {
            int device = i / ranks->length;
            point.device = device_text(study, &devices.entries[device]);
            point.ranks = ranks->entries[i % ranks->length];
            TRY(add_device(study, point, devices.entries[device].kind, &limits[device]));
        }
    }
    return MILU_OK;
}
