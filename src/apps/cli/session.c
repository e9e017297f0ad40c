#include "apps/cli/session.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "apps/cli/help.h"
#include "apps/cli/machine_record.h"
#include "apps/cli/version.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/launcher.h"
#include "base/os/signals.h"
#include "base/thread_pool.h"
#include "store/checkpoint.h"

static void start_record(struct session *session) {
    const struct command *command = session->arguments.command;
    json_decref(session->record.object);
    session->record = record_new();
    record_set_text(&session->record, "command", command ? command->name : NULL);
    record_set_text(&session->record, "version", MILU_VERSION);
}

milu_status session_init(struct session *session, struct context *context,
                         const struct program *program, int count, const char *const *words) {
    *session = (struct session){
        .context = context, .program = program, .words = words, .word_count = count};
    milu_status status = arguments_init(context, &session->arguments, program, count, words);
    start_record(session);
    return status;
}

void session_clear(struct session *session) {
    checkpoint_finish(session->checkpoint, !session->undelivered);
    arguments_clear(&session->arguments);
    json_decref(session->record.object);
}

/* `mpirun -n 8 milu digits` looks like a shared job, and is eight copies of one. */
static void warn_of_launcher(struct session *session) {
    static const char *const shared[] = {"digits", "at", "estimate", "kernel"};
    const char *name = session->arguments.command->name;
    struct launch launch = launcher_read();
    if (!session->is_whole_job || launch.processes < 2 || launch.rank != 0)
        return;
    char text[256];
    snprintf(text, sizeof text,
             "%ld copies of milu were launched, and each does all of its work alone; to share one "
             "job among them, launch 'milu-mpi %s'",
             launch.processes, name);
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        if (strcmp(name, shared[i]) == 0)
            session_warn(session, text);
}

milu_status session_open_record(struct session *session) {
    const char *path = session->arguments.options.record;
    if (!path)
        return MILU_OK;
    TRY(output_init(session->context, &session->record_file, path, 0));
    session->has_record_file = true;
    return MILU_OK;
}

static milu_status save_record(struct session *session) {
    struct record *record = &session->record;
    machine_record(session);
    record_set(record, "arguments", json_array());
    for (int i = 0; i < session->word_count; i++)
        record_append(record, "arguments", record_string(session->words[i]));
    return record_save(session->context, &session->record_file, record);
}

milu_status session_run(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (options->help || options->version)
        return MILU_OK;
    session->started = clock_seconds();
    start_record(session);
    TRY(options_configure(session->context, &options->compute));
    warn_of_launcher(session);
    milu_status status = session->arguments.command->run(session);
    if (record_get(&session->record, "seconds"))
        record_set_real(&session->record, "seconds.total", clock_seconds() - session->started);
    if (status == MILU_OK && session->record.incomplete)
        status = context_fail(session->context, MILU_NO_MEMORY, "no memory to hold the result");
    if (status == MILU_OK && session->has_record_file)
        status = save_record(session);
    if (session->has_record_file)
        output_clear(&session->record_file);
    session->has_record_file = false;
    return status;
}

void session_show_progress(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    bool is_silenced = options->quiet && options->progress == PROGRESS_AUTO;
    progress_start(&session->progress, session->context, session->program->name,
                   is_silenced ? PROGRESS_NONE : (enum progress_mode)options->progress);
}

void session_record_run(struct session *session, enum device_kind device, double compute_seconds) {
    struct record *record = &session->record;
    record_set_text(record, "device", device_kind_name(device));
    record_set_count(record, "threads", (uint64_t)thread_pool_granted(session->context));
    record_set_text(record, "isa", isa_name(session->context->isa));
    record_set_real(record, "seconds.compute", compute_seconds);
}

struct device_text session_device_text(const struct session *session) {
    struct device_text result;
    const char *device = record_text(&session->record, "device");
    uint64_t threads = record_count(&session->record, "threads");
    if (strcmp(device, "cpu") == 0)
        snprintf(result.text, sizeof result.text, "cpu (%d thread%s, %s)", (int)threads,
                 count_plural(threads), record_text(&session->record, "isa"));
    else
        snprintf(result.text, sizeof result.text, "%s", device);
    return result;
}

static void print_result(struct session *session, milu_status status) {
    const struct option_values *options = &session->arguments.options;
    const struct command *command = session->arguments.command;
    bool succeeded = status == MILU_OK;
    if (succeeded && options->version)
        version_record(&session->record);
    if (succeeded && options->help && command) {
        help_command(session->program, command);
    } else if (succeeded && options->help) {
        help_program(session->program);
    } else if (options->json) {
        if (!succeeded)
            record_set_text(&session->record, "error", session->context->message);
        json_dumpf(session->record.object, stdout, JSON_INDENT(2));
        putchar('\n');
    } else if (succeeded && options->version) {
        version_print(&session->record, session->program->name);
    } else if ((succeeded || session->print_on_failure) && command->print) {
        command->print(session);
    }
}

/* Returns an errno. With --scratch, stdout is synced too, since the checkpoints are removed
 * next. */
static int flush_result(const struct session *session) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return file_stdio_error();
    if (!file_is_writable(FILE_STDOUT)) /* closed, and nothing was printed */
        return 0;
    return session->arguments.options.compute.scratch.count ? file_sync(FILE_STDOUT)
                                                            : file_flush(FILE_STDOUT);
}

static milu_status fail_output(struct context *context, int error) {
    TRY(context_poll(context));
    return context_fail(context, error == EPIPE ? MILU_CLOSED : MILU_IO,
                        "cannot write standard output: %s", strerror(error));
}

milu_status session_put_line(struct session *session, const char *line, bool flush) {
    progress_erase(&session->progress);
    if (session->arguments.options.json)
        record_append(&session->record, "lines", json_string(line));
    else if (puts(line) == EOF || (flush && fflush(stdout) == EOF))
        return fail_output(session->context, file_stdio_error());
    return context_poll(session->context);
}

void session_warn(struct session *session, const char *text) {
    if (!record_get(&session->record, "warnings"))
        record_set(&session->record, "warnings", json_array());
    record_append(&session->record, "warnings", json_string(text));
    progress_erase(&session->progress);
    fprintf(stderr, "%s: warning: %s\n", session->program->name, text);
}

milu_status session_check_output(const struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (options->json && option_names_stdout(options->output))
        return context_fail(session->context, MILU_INVALID,
                            "--json needs standard output to itself; give -o a file");
    return MILU_OK;
}

/* The message may quote the user's text, so control characters are replaced: they could break the
 * line or start an escape sequence. */
static void print_error(const struct session *session) {
    for (char *byte = session->context->message; *byte; byte++)
        if (iscntrl((unsigned char)*byte))
            *byte = '?';
    fprintf(stderr, "%s: %s\n", session->program->name, session->context->message);
}

milu_status session_print(struct session *session, milu_status status) {
    const struct option_values *options = &session->arguments.options;
    progress_stop(&session->progress);
    print_result(session, status);
    int error = flush_result(session);
    session->undelivered = error || (status != MILU_OK && !session->print_on_failure);
    if (status == MILU_OK && error)
        status = fail_output(session->context, error);

    if (status != MILU_OK && status != MILU_CLOSED)
        print_error(session);
    if (status == MILU_OK && !options->quiet && !options->help && !options->version &&
        session->arguments.command->summarize)
        session->arguments.command->summarize(session);
    return status;
}

int session_exit_code(milu_status status) {
    switch (status) {
    case MILU_OK:
        return 0;
    case MILU_WRONG:
        return 1;
    case MILU_INVALID:
        return 2;
    case MILU_CANCELLED:
    case MILU_CLOSED:
        return signals_exit_code(status);
    default:
        return 3;
    }
}

int session_main(const struct program *program, int argc, char **argv) {
    static struct context context; /* a signal may arrive after this function returns */
    context_init(&context);
    signals_watch(&context);

    struct session session;
    milu_status status =
        session_init(&session, &context, program, argc - 1, (const char *const *)argv + 1);
    if (status == MILU_OK) {
        session.is_whole_job = true;
        session_show_progress(&session);
        status = session_run(&session);
    }
    status = session_print(&session, status);
    session_clear(&session);
    if (session.ending.signal)
        foreground_end_by(session.ending.signal);
    return session.ending.code ? session.ending.code : session_exit_code(status);
}
