#include "apps/mpi/digits_record.h"

#include <stdio.h>
#include <stdlib.h>

#include "apps/mpi/table.h"
#include "base/count.h"

static void record_needs(struct record *record, const struct plan_needs *needs) {
    record_set_count(record, "memory_bytes", needs->memory_bytes);
    record_set_count(record, "gpu_memory_bytes", needs->gpu_memory_bytes);
    record_set_count(record, "disk_bytes", needs->disk_bytes);
    record_set_count(record, "sent_bytes", needs->sent_bytes);
    record_set_count(record, "exchanges", needs->exchanges);
}

static void include(struct plan_needs *most, const struct plan_needs *needs) {
    most->memory_bytes = word_max(most->memory_bytes, needs->memory_bytes);
    most->gpu_memory_bytes = word_max(most->gpu_memory_bytes, needs->gpu_memory_bytes);
    most->disk_bytes = word_max(most->disk_bytes, needs->disk_bytes);
    most->sent_bytes = word_max(most->sent_bytes, needs->sent_bytes);
    most->exchanges = word_max(most->exchanges, needs->exchanges);
}

milu_status digits_record_plans(struct cluster *cluster, const struct plan_needs *own) {
    struct record *record = &cluster->session.record;
    struct plan_needs *all, most = {0};
    TRY(link_gather(cluster->world.context, cluster->link, (void **)&all, own, sizeof *own));
    record_set(record, "rank_table", json_array());
    for (int rank = 0; rank < cluster->world.size && cluster->world.rank == 0; rank++) {
        struct record row = record_new();
        record_set_count(&row, "rank", (uint64_t)rank);
        record_set_text(&row, "host", cluster->members[rank].host);
        record_needs(&row, &all[rank]);
        record_append_entry(record, "rank_table", row);
        if (rank > 0)
            include(&most, &all[rank]);
    }
    free(all);
    struct record others = record_new();
    record_needs(&others, &most);
    record_set(record, "other_ranks", others.object);
    record_set(record, "rank0_phases", json_pack("[s]", "write"));
    return MILU_OK;
}

struct report {
    struct tally tally;
    double busy_seconds;
    uint64_t peak_memory_bytes, sent_bytes;
};

milu_status digits_record_ranks(struct cluster *cluster, const struct digits_result *own,
                                double busy_seconds) {
    struct context *context = cluster->world.context;
    struct report *all, report = {cluster_tally(context), busy_seconds,
                                  machine_peak_resident_bytes(), own->sent_bytes};
    report.tally.work = (double)own->own_terms;
    report.tally.seconds = own->own_seconds;
    TRY(link_gather(context, cluster->link, (void **)&all, &report, sizeof report));
    int ranks = cluster->world.rank == 0 ? cluster->world.size : 0;
    for (int rank = 0; rank < ranks; rank++)
        cluster->members[rank].tally = all[rank].tally;
    if (ranks)
        table_record(cluster, "terms");
    for (int rank = 0; rank < ranks; rank++) {
        struct record row = table_row(&cluster->session, (size_t)rank);
        record_set_real(&row, "busy_seconds", all[rank].busy_seconds);
        record_set_count(&row, "peak_memory_bytes", all[rank].peak_memory_bytes);
        record_set_count(&row, "sent_bytes", all[rank].sent_bytes);
    }
    free(all);
    return MILU_OK;
}

void digits_print_plans(const struct session *session) {
    size_t ranks = record_length(&session->record, "rank_table");
    if (!ranks)
        return;
    printf("ranks       %zu, of which the lines above are for rank 0\n", ranks);
    printf("%6s  %10s  %10s  %10s  %10s  %s\n", "rank", "memory", "gpu memory", "disk", "sends",
           "host");
    for (size_t rank = 0; rank < ranks && rank < TABLE_ROWS_SHOWN; rank++) {
        struct record row = table_row(session, rank);
        printf("%6zu  %10s  %10s  %10s  %10s  %s\n", rank, record_bytes(&row, "memory_bytes").text,
               record_bytes(&row, "gpu_memory_bytes").text, record_bytes(&row, "disk_bytes").text,
               record_bytes(&row, "sent_bytes").text, record_text(&row, "host"));
    }
    if (ranks > TABLE_ROWS_SHOWN)
        printf("  and %zu more; --json lists them all\n", ranks - TABLE_ROWS_SHOWN);
}
