#include "apps/mpi/table.h"

#include <stdlib.h>
#include <string.h>

#include "apps/mpi/cards.h"

/* A rank is slow below this share of the median rate, once it has worked for this many seconds. */
#define SLOW_SHARE 0.6
#define MEASURED_SECONDS_MIN 0.2

static double rate(const struct tally *tally) {
    return tally->seconds > 0 ? tally->work / tally->seconds : 0;
}

/* CPU ranks are compared by the thread, and the others by the device. */
static double unit_rate(const struct tally *tally) {
    return rate(tally) / (tally->threads ? tally->threads : 1);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_rate(const struct cluster *cluster, bool on_cpu) {
    double *rates = calloc((size_t)cluster->world.size, sizeof *rates);
    if (!rates)
        return 0;
    size_t count = 0;
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct tally *tally = &cluster->members[rank].tally;
        if ((tally->threads > 0) == on_cpu && tally->work > 0)
            rates[count++] = unit_rate(tally);
    }
    qsort(rates, count, sizeof *rates, ascending);
    double median = rates[count / 2];
    free(rates);
    return median;
}

void table_record(struct cluster *cluster, const char *unit) {
    struct record *record = &cluster->session.record;
    const double medians[] = {median_rate(cluster, false), median_rate(cluster, true)};
    double total = 0;
    for (int rank = 0; rank < cluster->world.size; rank++)
        total += cluster->members[rank].tally.work;
    record_set_text(record, "rate_unit", unit);
    record_set(record, "rank_table", json_array());
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct tally *tally = &cluster->members[rank].tally;
        struct record row = record_new();
        record_set_count(&row, "rank", (uint64_t)rank);
        record_set_text(&row, "host", cluster->members[rank].host);
        record_set_text(&row, "device", tally->device.text);
        cards_record(&row, tally->threads ? &(struct card_list){0} : &cluster->members[rank].cards);
        record_set_real(&row, "share", total > 0 ? tally->work / total : 0);
        record_set_real(&row, "seconds", tally->seconds);
        record_set_real(&row, "rate", rate(tally));
        record_set_flag(&row, "slow",
                        tally->seconds >= MEASURED_SECONDS_MIN &&
                            unit_rate(tally) < SLOW_SHARE * medians[tally->threads > 0]);
        record_append_entry(record, "rank_table", row);
    }
}

struct record table_row(const struct session *session, size_t rank) {
    json_t *rows = record_get(&session->record, "rank_table");
    return (struct record){.object = json_array_get(rows, rank)};
}

static int column_width(const struct session *session, size_t rows, const char *key) {
    size_t width = strlen(key);
    for (size_t rank = 0; rank < rows; rank++) {
        struct record row = table_row(session, rank);
        size_t length = strlen(record_text(&row, key));
        width = length > width ? length : width;
    }
    return (int)width;
}

void table_print(FILE *stream, const struct session *session) {
    json_t *table = record_get(&session->record, "rank_table");
    size_t rows = json_array_size(table), left_out = 0;
    if (!record_get(&session->record, "rate_unit"))
        return;
    int host = column_width(session, rows, "host"), device = column_width(session, rows, "device");
    fprintf(stream, "  rank  %-*s  %-*s   share  %s/s\n", host, "host", device, "device",
            record_text(&session->record, "rate_unit"));
    for (size_t rank = 0; rank < rows; rank++) {
        struct record row = table_row(session, rank);
        const char *problem = record_text(&row, "problem");
        bool slow = record_flag(&row, "slow");
        if (rank >= TABLE_ROWS_SHOWN && !slow && !*problem) {
            left_out++;
            continue;
        }
        fprintf(stream, "%6zu  %-*s  %-*s  %5.1f%%  %.3g%s%s%s\n", rank, host,
                record_text(&row, "host"), device, record_text(&row, "device"),
                100 * record_real(&row, "share"), record_real(&row, "rate"), slow ? "  SLOW" : "",
                *problem ? "  FAILED: " : "", problem);
    }
    if (left_out)
        fprintf(stream, "  and %zu more, none of them marked; --json lists them all\n", left_out);
}
