#include "apps/mpi/job.h"

#include <stdio.h>
#include <string.h>

#include "store/digest.h"

static const int output_options[JOB_OUTPUT_OPTIONS] = {
    OPTION_OUTPUT,     OPTION_HEX_OUTPUT, OPTION_RECORD,   OPTION_FORMAT,
    OPTION_BLOCK_SIZE, OPTION_PLAN,       OPTION_NO_CHECK, OPTION_PRINT};

static uint64_t path_digest(const char *path) {
    return path ? digest(path, strlen(path)) : 0;
}

milu_status job_init(struct session *session, struct job *job, job_describer *describe) {
    const struct option_values *options = &session->arguments.options;
    *job = (struct job){
        .version = MILU_VERSION,
        .output_options = {path_digest(options->output), path_digest(options->hex_output),
                           path_digest(options->record), (uint64_t)options->format,
                           options->block_size, options->plan, options->no_check, options->print}};
    snprintf(job->command, sizeof job->command, "%s", session->arguments.command->name);
    return describe ? describe(session, &job->arguments) : MILU_OK;
}

milu_status job_check(struct context *context, const struct job *own, const struct job *other,
                      const char *who) {
    if (strcmp(other->version, own->version) || strcmp(other->command, own->command))
        return context_fail(context, MILU_INVALID,
                            "%s runs milu-mpi %s %s, but rank 0 runs %s %s; start the same command "
                            "on every rank",
                            who, other->version, other->command, own->version, own->command);
    if (strcmp(other->arguments.text, own->arguments.text))
        return context_fail(context, MILU_INVALID,
                            "%s has the job '%s %s', but rank 0 has '%s %s'; give every rank the "
                            "same job",
                            who, other->command, other->arguments.text, own->command,
                            own->arguments.text);
    return MILU_OK;
}

const char *job_ignored_option(const struct job *own, const struct job *other) {
    for (int i = 0; i < JOB_OUTPUT_OPTIONS; i++)
        if (other->output_options[i] && other->output_options[i] != own->output_options[i])
            return option_row(output_options[i])->name;
    return NULL;
}
