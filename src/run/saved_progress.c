#include "run/saved_progress.h"

#include "run/checkpoint_state.h"
#include "run/ranks/saved.h"
#include "store/rank_folders.h"

struct search {
    struct context context; /* takes any failure, which leaves the progress unknown */
    const struct digits_request *request;
    struct saved_progress found;
};

/* Accepts nothing, so that it is shown both manifests of a folder, and no file is opened. */
static bool consider(const void *self, const struct manifest *manifest) {
    struct search *search = (struct search *)self;
    struct saved_progress *found = &search->found;
    double done = checkpoint_share_done(search->request, manifest);
    if (strcmp(manifest->job, checkpoint_job_of(search->request).name) != 0) {
        memcpy(found->other_job, manifest->job, sizeof found->other_job);
    } else if (done > found->done) {
        found->done = done;
        memcpy(found->step, manifest->step, sizeof found->step);
    }
    return false;
}

static void look_in(struct search *search, struct folders folders) {
    saved_peek(&search->context, &(struct manifest){0},
               &(struct saved_query){folders, consider, search}, false);
}

/* Every part describes the whole. */
static void look_in_first_part(void *self, struct rank_folder folder) {
    struct search *search = self;
    if (folder.parts && folder.index == 0)
        look_in(search, rank_folders(&search->request->limits.scratch, folder));
}

struct saved_progress digits_saved_progress(const struct context *context,
                                            const struct digits_request *request) {
    struct search search = {.context = {.threads = 1, .isa = context->isa}, .request = request};
    look_in(&search, request->limits.scratch);
    rank_folders_list(&request->limits.scratch, look_in_first_part, &search);
    return search.found;
}
