#include "apps/cli/bench/references.h"

static const struct file {
    const char *name;
    const unsigned char *text;
} files[] = {
#include "apps/cli/bench/references.inc"
    {0}};

milu_status references_load(struct context *context, struct results **references) {
    TRY(results_new(context, references));
    for (const struct file *file = files; file->name; file++) {
        json_t *object = json_loads((const char *)file->text, 0, NULL);
        milu_status status = results_add(context, *references, object, file->name);
        json_decref(object);
        TRY(status);
    }
    return MILU_OK;
}
