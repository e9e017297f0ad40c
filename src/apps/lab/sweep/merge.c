#include "apps/lab/sweep/merge.h"

#include <stdlib.h>
#include <string.h>

static bool share_a_point(const struct sweep *first, const struct sweep *second) {
    EACH_POINT(a, first) {
        EACH_POINT(b, second) {
            if (a->size == b->size && point_same_setup(a, b))
                return true;
        }
    }
    return false;
}

static void name_origins(struct merged_sweep *merged, const struct sweep *sweeps) {
    bool several_machines = false;
    for (size_t i = 1; i < merged->member_count; i++)
        several_machines |=
            !sweep_same_machine(&sweeps[merged->members[0]], &sweeps[merged->members[i]]);
    for (size_t i = 0; i < merged->member_count; i++) {
        const struct sweep *sweep = &sweeps[merged->members[i]];
        const char *name = several_machines ? sweep_machine_name(sweep) : "";
        bool ambiguous = false;
        for (size_t k = 0; k < merged->member_count && !ambiguous; k++) {
            const struct sweep *other = &sweeps[merged->members[k]];
            ambiguous = k != i && (sweep_same_machine(sweep, other)
                                       ? share_a_point(sweep, other)
                                       : strcmp(name, sweep_machine_name(other)) == 0);
        }
        merged->origins[i] =
            ambiguous ? label_of("#%zu%s%s", merged->members[i] + 1, *name ? " " : "", name)
                      : label_of("%s", name);
    }
}

milu_status sweep_merge(struct context *context, struct merged_sweep **result,
                        const struct sweep *sweeps, size_t count, bool *taken) {
    struct merged_sweep *merged =
        calloc(1, sizeof *merged + SWEEP_POINTS_MAX * sizeof *merged->points);
    *result = merged;
    if (!merged)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the points");
    struct sweep *all = &merged->sweep;
    all->points = merged->points;
    for (size_t i = 0; i < count; i++) {
        const struct sweep *sweep = &sweeps[i];
        if (taken[i] || all->count + sweep->count > SWEEP_POINTS_MAX ||
            (all->workload && strcmp(all->workload, sweep->workload) != 0))
            continue;
        taken[i] = true;
        all->workload = sweep->workload;
        EACH_POINT(point, sweep) {
            all->points[all->count] = *point;
            all->points[all->count++].origin = merged->origins[merged->member_count].text;
        }
        merged->members[merged->member_count++] = i;
    }
    name_origins(merged, sweeps);
    sweep_compare(all);
    return MILU_OK;
}
