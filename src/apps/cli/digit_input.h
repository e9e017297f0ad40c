/* The FILE operands of verify, show, search and stats. */
#ifndef MILU_APPS_CLI_DIGIT_INPUT_H
#define MILU_APPS_CLI_DIGIT_INPUT_H

#include "apps/cli/session.h"
#include "digitfile/layout.h"

enum input_use {
    INPUT_ONCE = 0,
    INPUT_TWICE = 1,  /* the digits are read again, so a pipe is copied to a temporary file */
    INPUT_PARTIAL = 2 /* only a range is read, so the rest may be missing */
};

typedef milu_status input_user(struct session *session, struct reader *reader, void *self);

/* Opens the operands from `first_operand` on, calls `user`, records the layout and closes. `use` is
 * a sum of enum input_use. */
milu_status input_run(struct session *session, int first_operand, unsigned use, input_user *user,
                      void *self);

/* Records the layout as far as it has been read. input_run does, unless the user already has. */
void input_record_layout(struct session *session, const struct reader *reader);

/* Adds to the notes that the summary shows and the JSON holds. */
void input_note(struct session *session, const char *text);

/* The layout and the notes, as lines of a summary. */
void input_summarize(const struct session *session);

#endif
