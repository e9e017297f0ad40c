/* The sweeps and labs that go onto one page. A lab by itself gets the page for handing in. Among
 * other files, each of its parts is one more sweep. */
#ifndef MILU_APPS_CLI_SWEEP_RESULTS_H
#define MILU_APPS_CLI_SWEEP_RESULTS_H

#include "apps/cli/session.h"
#include "apps/lab/coursework/coursework.h"

struct results {
    json_t *files; /* owns the strings */
    size_t count;
    struct sweep sweeps[SWEEPS_MAX];
    struct coursework lab; /* the last one, whose points are those in `sweeps` */
};

milu_status results_new(struct context *context, struct results **results);

/* Takes what a sweep, a bench or a lab saved, and keeps a reference to it. `name` is for messages.
 */
milu_status results_add(struct context *context, struct results *results, json_t *object,
                        const char *name);

static inline struct sweep_list results_sweeps(const struct results *results) {
    return (struct sweep_list){results->sweeps, results->count};
}

/* Writes and commits the page, under any --title and --author, and records `charts`. */
milu_status results_write(struct session *session, struct page *page, struct results *results);

/* Takes NULL too. */
void results_free(struct results *results);

#endif
