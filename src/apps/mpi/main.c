/* milu-mpi: the commands of milu that can be spread over ranks. */
#include <stdlib.h>
#include <string.h>

#include "apps/mpi/link.h"
#include "apps/mpi/table.h"
#include "base/os/process.h"
#include "base/os/signals.h"
#include "store/rank_folders.h"

static const struct mpi_command *const mpi_commands[] = {&digits_mpi, &at_mpi,     &estimate_mpi,
                                                         &kernel_mpi, &stress_mpi, &devices_mpi};
enum { COMMANDS = sizeof mpi_commands / sizeof mpi_commands[0] };

static struct command commands[COMMANDS];

static const struct mpi_command *mpi_command_of(const struct session *session) {
    return mpi_commands[session->arguments.command - commands];
}

static milu_status run(struct session *session) {
    struct cluster *cluster = (struct cluster *)session;
    const struct mpi_command *mpi = mpi_command_of(session);
    const struct option_values *options = &session->arguments.options;
    if (options->time || options->as_if || options->ranks || (options->plan && mpi != &digits_mpi))
        return context_fail(
            session->context, MILU_INVALID,
            "that plan needs no launcher; ask 'milu %s' for it, with --plan --as-if "
            "--ranks %d",
            mpi->base->name, cluster->world.size);
    TRY(cluster_join(cluster, mpi));
    return cluster->world.rank == 0 ? mpi->lead(cluster) : mpi->serve(cluster);
}

/* The usual summary would name the device of rank 0 alone. */
static void summarize_with_table(const struct session *session) {
    const struct command *base = mpi_command_of(session)->base;
    struct session whole = *session;
    int ranks = (int)record_count(&session->record, "ranks");
    whole.record.object = json_copy(session->record.object);
    record_set(&whole.record, "device", json_sprintf("%d rank%s", ranks, ranks == 1 ? "" : "s"));
    if (base->summarize)
        base->summarize(&whole);
    json_decref(whole.record.object);
    table_print(stderr, session);
}

static struct command adapt(const struct mpi_command *mpi) {
    struct command command = *mpi->base;
    int options = 0;
    while (options < COMMAND_OPTIONS_MAX - 1 && command.options[options])
        options++;
    command.options[options] = OPTION_EXPECT_RANKS;
    memcpy(command.examples, mpi->examples, sizeof command.examples);
    command.operands = mpi->operands ? mpi->operands : command.operands;
    command.summary = mpi->summary ? mpi->summary : command.summary;
    command.description = mpi->description ? mpi->description : command.description;
    command.run = run;
    command.print = mpi->print ? mpi->print : command.print;
    command.summarize = mpi->prints_table ? NULL : summarize_with_table;
    return command;
}

static int run_rank(int argc, char **argv) {
    static struct context context; /* a signal may arrive after this function returns */
    const struct command *listed[COMMANDS + 1] = {0};
    for (int i = 0; i < COMMANDS; i++) {
        commands[i] = adapt(mpi_commands[i]);
        listed[i] = &commands[i];
    }
    const struct program program = {.name = "milu-mpi",
                                    .summary = "milu, spread over MPI ranks",
                                    .commands = listed,
                                    .shorthand = listed[0]};

    struct cluster cluster = {0};
    struct session *session = &cluster.session;
    struct world *world = &cluster.world;
    context_init(&context);
    world_init(world, &context, &argc, &argv);
    node_init(&cluster.node, world);
    cluster.link = mpi_link_create(world, &cluster.node);
    signals_watch(&context);

    milu_status status =
        session_init(session, &context, &program, argc - 1, (const char *const *)argv + 1);
    if (status == MILU_OK)
        status = world_watch(world);
    if (status == MILU_OK) {
        if (world->rank == 0)
            session_show_progress(session);
        status = session_run(session);
    }
    if (world->rank == 0)
        status = session_print(session, world_adopt_failure(world, status));
    else if (status == MILU_OK) /* only after --help or --version */
        status = context_fail(&context, MILU_INVALID, "no command was given");
    session_clear(session);
    free(cluster.members);
    int exit_code = world_end(world, status, session_exit_code(status));
    if (exit_code == 0 && cluster.scratch.count) /* on a disk that rank 0 may not see */
        rank_folders_clear_scratch(&cluster.scratch, cluster.job.name, 0);
    free(cluster.scratch_of_lead);
    return exit_code;
}

int main(int argc, char **argv) {
    process_main(run_rank, argc, argv);
}
