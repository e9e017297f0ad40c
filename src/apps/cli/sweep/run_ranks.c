/* One run of the workload as milu-mpi, through a launcher. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/sweep/study.h"
#include "base/os/child.h"
#include "base/os/path.h"

/* Left alone, Open MPI refuses more ranks than cores, and binds a rank's threads to one core. The
 * settings are for versions 4 and 5, and mean nothing to other MPIs. */
static const char default_launcher[] =
    "env OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
    "PRTE_MCA_hwloc_default_binding_policy=none mpirun -n {}";

/* milu-mpi from the folder of this program, or else from PATH. */
static const char *find_program(struct study *study) {
    struct path path;
    return path_of_sibling_program(&path, "milu-mpi") ? study_text(study, "%s", path.text)
                                                      : "milu-mpi";
}

static milu_status split_launcher(struct study *study, struct context *context,
                                  struct child_words *words, uint64_t ranks) {
    const char *given = study->options->launcher, *line = given ? given : default_launcher;
    if (!strstr(line, "{}"))
        return context_fail(context, MILU_INVALID,
                            "--launcher has no {} for the number of ranks; try 'srun -n {}'");
    for (const char *mark = strstr(line, "{}"); mark; mark = strstr(line, "{}"))
        line = study_text(study, "%.*s%" PRIu64 "%s", (int)(mark - line), line, ranks, mark + 2);
    if (!child_split_words(words, line))
        return context_fail(context, MILU_INVALID,
                            "--launcher: '%.200s' is not one plain command; put it in a script",
                            given ? given : line);
    return MILU_OK;
}

static milu_status launch(struct study *study, struct child *child,
                          const struct child_words *launcher, uint64_t ranks, double seconds) {
    const char **words =
        calloc(launcher->count + (size_t)study->word_count + POINT_WORDS + 5, sizeof *words);
    if (!words)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the launcher");
    size_t count = 0;
    for (; count < launcher->count; count++)
        words[count] = launcher->words[count];
    words[count++] = find_program(study);
    for (const char **word = study->words; *word; word++)
        words[count++] = *word;
    words[count++] = "--expect-ranks";
    words[count++] = study_text(study, "%" PRIu64, ranks);
    words[count] = "--json";
    milu_status status = child_run(study->context, child, words, "", seconds);
    free(words);
    return status;
}

/* Parses milu-mpi's JSON. A launcher may print lines of its own around it. */
static milu_status read_answer(struct context *context, json_t **record,
                               const struct child *child) {
    if (child->timed_out)
        return MILU_CANCELLED;
    const char *start = child->output[0] == '{' ? child->output : strstr(child->output, "\n{");
    *record = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (*record && child->code == 0)
        return MILU_OK;
    const char *error = json_string_value(json_object_get(*record, "error"));
    if (error)
        return context_fail(context,
                            child->code == 1   ? MILU_WRONG
                            : child->code == 2 ? MILU_INVALID
                                               : MILU_DEVICE,
                            "%s", error);
    const char *errors = child->errors + strspn(child->errors, "-\n");
    return context_fail(context, MILU_IO, "the launcher ended with code %d and no result: %.*s",
                        child->code, (int)fmin(300, (double)strcspn(errors, "\n")), errors);
}

void study_run_ranks(struct study *study, struct outcome *outcome, uint64_t ranks, double seconds) {
    struct context *context = study->context;
    struct child child = {0};
    struct child_words launcher = {0};
    *outcome = (struct outcome){.status = split_launcher(study, context, &launcher, ranks)};
    if (outcome->status == MILU_OK) {
        outcome->status = launch(study, &child, &launcher, ranks, seconds);
        child_free_words(&launcher);
    }
    if (outcome->status == MILU_OK && child.output)
        outcome->status = read_answer(context, &outcome->record, &child);
    memcpy(outcome->message, context->message, sizeof outcome->message);
    child_clear(&child);
}
