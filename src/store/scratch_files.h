/* The small files of a scratch folder. A function that returns an int gives 0 or an errno, and
 * `folder` is an open one. */
#ifndef MILU_STORE_SCRATCH_FILES_H
#define MILU_STORE_SCRATCH_FILES_H

#include "store/mark.h"

#define SCRATCH_CURRENT "milu.checkpoint"
#define SCRATCH_PREVIOUS "milu.checkpoint.previous"
#define SCRATCH_DRAFT "milu.checkpoint.draft"
#define SCRATCH_LOCK "milu.lock"
#define SCRATCH_MARK "milu.stripes"

/* Only the first folder of a striped run has manifests. The others have a copy of their mark under
 * a manifest's name, where a release that knows no stripes finds it, and leaves the folder alone.
 */
#define SCRATCH_MARK_COPY SCRATCH_PREVIOUS

/* Whether milu keeps a file of that name in a scratch folder. */
bool scratch_owns_name(const char *name);

/* The verdict is MANIFEST_DAMAGED after a failure. */
int scratch_read_manifest(struct manifest *manifest, enum manifest_verdict *verdict, int folder,
                          const char *name);
int scratch_read_mark(struct mark *mark, enum manifest_verdict *verdict, int folder,
                      const char *name);

/* Writes the draft, and makes it and every name in the folder durable. */
int scratch_write_draft(int folder, const char *text, size_t bytes);

/* Each is durable when it returns. */
int scratch_write_mark(int folder, const struct mark *mark);
int scratch_remove_mark(int folder);

#endif
