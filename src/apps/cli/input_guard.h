/* Keeps a command from writing over the files that its operands name. */
#ifndef MILU_APPS_CLI_INPUT_GUARD_H
#define MILU_APPS_CLI_INPUT_GUARD_H

#include "apps/cli/session.h"
#include "base/os/file.h"

struct input_guard {
    struct context *context;
    struct guarded_input {
        struct file_info file;
        const char *name;
    } * inputs; /* sorted, since both the inputs and the outputs may be 100,000 blocks */
    size_t count;
};

/* Every operand is an input, and "-" is standard input. Needs input_guard_clear only if it
 * succeeds. */
milu_status input_guard_init(struct input_guard *guard, const struct session *session);
void input_guard_clear(struct input_guard *guard);

/* MILU_INVALID if output to `path` would replace or remove an input, under whatever name. */
milu_status input_guard_check(const struct input_guard *guard, const char *path);

#endif
