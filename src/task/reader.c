#include "task/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/os/libc.h"

struct source {
    FILE *stream;
    const char *name;
    uint64_t number; /* of the line */
    bool cut;        /* the line filled `text`, and its rest is unread */
    int last;        /* the byte before */
    char text[TASK_LINE_BYTES];
};

/* False at the end of the input. A NUL byte reads as '?', so that it cannot hide what follows. */
static bool next_line(struct source *source) {
    size_t length = 0;
    source->number += !source->cut;
    for (source->cut = false; !source->cut; source->cut = length == sizeof source->text - 1) {
        int before = source->last, byte = source->last = getc_unlocked(source->stream);
        if (byte == '\n' && before == '\r')
            continue;
        if (byte == EOF || byte == '\n' || byte == '\r')
            break;
        source->text[length++] = (char)(byte ? byte : '?');
    }
    source->text[length] = '\0';
    return !ferror(source->stream) && (length > 0 || source->last != EOF);
}

static const char *trim(char *line) {
    for (size_t length = strlen(line); length > 0 && strchr(" \t", line[length - 1]);)
        line[--length] = '\0';
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    size_t key = strspn(line, "0123456789");
    line += line[key] == '\t' ? key : 0;
    return line + strspn(line, " \t");
}

static milu_status refuse(struct context *context, const struct source *source, const char *cure) {
    char cause[CONTEXT_MESSAGE_BYTES];
    memcpy(cause, context->message, sizeof cause);
    return context_fail(context, MILU_INVALID, "%.300s, line %" PRIu64 ": %s; %s", source->name,
                        source->number, cause, cure);
}

static milu_status read_line(struct context *context, struct task_reader *reader,
                             struct source *source) {
    if (source->number == 1 &&
        (strncmp(source->text, "\xff\xfe", 2) == 0 || strncmp(source->text, "\xfe\xff", 2) == 0))
        return context_fail(context, MILU_INVALID, "%.300s is in UTF-16; save it as UTF-8",
                            source->name);
    const char *line = trim(source->text);
    if (!*line)
        return MILU_OK;
    struct task task;
    if (task_parse(context, &task, reader->kind, line) != MILU_OK) {
        if (!reader->skip_damaged)
            return refuse(context, source,
                          reader->kind == TASK_DONE ? "--skip-damaged passes over it"
                                                    : "give lines from milu split");
        reader->damaged++;
        while (source->cut && !context_cancelled(context) && next_line(source))
            continue;
        return MILU_OK;
    }
    if (!reader->job_known)
        reader->job.sum = task.job.sum;
    if (!reader->job.tasks)
        reader->job.tasks = task.job.tasks;
    reader->job_known = true;
    struct task_text own = task_job_name(&reader->job), found = task_job_name(&task.job);
    if (strcmp(own.text, found.text) == 0)
        return reader->take(reader->self, &task);
    context_fail(context, MILU_INVALID, "the line is from another job, %.200s, not %.200s",
                 found.text, own.text);
    return refuse(context, source, "keep the lines of each job apart");
}

milu_status task_read(struct context *context, struct task_reader *reader, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    struct source source = {.stream = standard ? stdin : fopen(path, "re"),
                            .name = standard ? "standard input" : path};
    if (!source.stream)
        return context_fail(context, MILU_IO, "cannot open %.300s: %s", path, strerror(errno));
    milu_status status = MILU_OK;
    while (status == MILU_OK && !reader->satisfied && !context_cancelled(context) &&
           next_line(&source))
        status = read_line(context, reader, &source);
    if (status == MILU_OK)
        status = context_poll(context);
    if (status == MILU_OK && ferror(source.stream))
        status =
            context_fail(context, MILU_IO, "cannot read %.300s: %s", source.name, strerror(errno));
    if (!standard)
        fclose(source.stream);
    return status;
}

milu_status task_read_all(struct context *context, struct task_reader *reader,
                          const char *const *paths, int count) {
    if (count == 0)
        return task_read(context, reader, "-");
    for (int i = 0; i < count && !reader->satisfied; i++)
        TRY(task_read(context, reader, paths[i]));
    return MILU_OK;
}
