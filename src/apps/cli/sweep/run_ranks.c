/* One run of the workload as milu-mpi, through a launcher. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/sweep/study.h"
#include "base/os/child.h"
#include "base/os/path.h"

static const char default_launcher[] = STUDY_MPI_SETTINGS " mpirun -n {}";

/* milu-mpi from the folder of this program, or else from PATH. Another launcher than the default
 * may find it where this machine cannot look. */
static milu_status find_program(struct study *study, const char **program) {
    struct path path;
    bool beside = path_of_sibling_program(&path, "milu-mpi");
    *program = beside ? study_text(study, "%s", path.text) : "milu-mpi";
    if (study->options->launcher)
        return MILU_OK;
    if (!SYSTEM_HAS_MPI)
        return context_fail(study->context, MILU_DEVICE,
                            "there is no milu-mpi for " SYSTEM_NAME "; measure ranks on Linux");
    if (!beside && !path_has_program("milu-mpi"))
        return context_fail(study->context, MILU_DEVICE,
                            "milu-mpi was not found beside milu or on PATH; install MPI and build "
                            "it, as scripts/run does");
    if (!path_has_program("mpirun"))
        return context_fail(
            study->context, MILU_DEVICE,
            "mpirun was not found on PATH; install MPI, or name another --launcher");
    return MILU_OK;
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
    const char *program;
    TRY(find_program(study, &program));
    const char **words =
        calloc(launcher->count + (size_t)study->word_count + POINT_WORDS + 6, sizeof *words);
    if (!words)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the launcher");
    size_t count = 0;
    for (; count < launcher->count; count++)
        words[count] = launcher->words[count];
    words[count++] = program;
    for (const char **word = study->words; *word; word++)
        words[count++] = *word;
    words[count++] = "--expect-ranks";
    words[count++] = study_text(study, "%" PRIu64, ranks);
    words[count++] = "--json";
    words[count] = "--progress=none"; /* or an excerpt of its errors would be of its log */
    milu_status status = child_run(
        study->context, child, (struct child_request){.words = words, .limit_seconds = seconds});
    free(words);
    return status;
}

/* Parses milu-mpi's JSON. A launcher may print lines of its own around it. */
static milu_status read_answer(struct study *study, json_t **record, const struct child *child) {
    struct context *context = study->context;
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
    return context_fail(context, MILU_IO, "the launcher ended with code %d and no result%s%s",
                        child->code, *child->errors ? ": " : "",
                        study_excerpt(study, child->errors));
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
        outcome->status = read_answer(study, &outcome->record, &child);
    memcpy(outcome->message, context->message, sizeof outcome->message);
    child_clear(&child);
}
