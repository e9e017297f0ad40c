#include "apps/cli/lines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void lines_init(struct session *session) {
    record_set(&session->record, "lines", json_array());
}

milu_status lines_put(struct session *session, const char *line, bool urgent) {
    struct record *record = &session->record;
    int error = 0;
    progress_erase(&session->progress);
    if (session->arguments.options.json)
        record->incomplete |=
            json_array_append_new(record_get(record, "lines"), json_string(line)) != 0;
    else if (puts(line) == EOF || (urgent && fflush(stdout) == EOF))
        error = errno;
    TRY(context_poll(session->context));
    if (!error)
        return MILU_OK;
    return context_fail(session->context, error == EPIPE ? MILU_CLOSED : MILU_IO,
                        "cannot write standard output: %s", strerror(error));
}
