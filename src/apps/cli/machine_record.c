#include "apps/cli/machine_record.h"

#include <time.h>

#include "apps/cli/version.h"
#include "base/card.h"
#include "base/os/machine.h"

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

static void record_date(struct record *record) {
    char date[32] = "";
    struct tm now;
    if (gmtime_r(&(time_t){time(NULL)}, &now))
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &now);
    record_set_text(record, "date", date);
}

static void record_cards(struct record *record) {
    struct context scratch = {0}; /* takes the reason why there is no card */
    struct card card;
    int count = 0;
    if (card_count(&scratch, &count) != MILU_OK)
        return;
    for (int i = 0; i < count && card_describe(&scratch, &card, i) == MILU_OK; i++) {
        record_set(record, "machine.gpu",
                   json_sprintf("%s%s%s (%d SMs, %s)", record_text(record, "machine.gpu"),
                                i ? "; " : "", card.name, card.multiprocessors,
                                count_bytes(card.memory_bytes).text));
        record_set(record, "machine.cuda", version_of_cuda(card.runtime));
    }
}

void machine_record_in(struct record *record, const struct session *session) {
    record_date(record);
    record_set_text(record, "machine.host", machine_host_name().text);
    record_set_text(record, "machine.system", machine_system_name().text);
    record_set_text(record, "machine.cpu", machine_cpu_name().text);
    record_set_count(record, "machine.cpus", (uint64_t)machine_cpus());
    record_set_text(record, "machine.isa", isa_name(isa_best()));
    record_set_count(record, "machine.memory_bytes", machine_memory_installed());
    record_set_text(record, "machine.gpu", NULL);
    record_set_text(record, "machine.cuda", NULL);
    record_set_text(record, "machine.compiler", COMPILER);
    if (session->context->device.kind != DEVICE_CPU || !session->arguments.options.compute.memory)
        record_cards(record);
}

void machine_record(struct session *session) {
    machine_record_in(&session->record, session);
}
