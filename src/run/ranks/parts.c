#include "run/ranks/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"
#include "run/ranks/saved.h"
#include "store/rank_folders.h"
#include "store/scratch.h"

/* The values that describe a whole number: its name, and then one of these. */
#define LIMBS "_limbs"
#define RESIDUE "_residue"
#define PARTS "_parts"

struct value_name {
    char text[2 * MANIFEST_NAME_BYTES];
};

static struct value_name value_name(const char *number, const char *suffix) {
    struct value_name name;
    snprintf(name.text, sizeof name.text, "%s%s", number, suffix);
    return name;
}

static struct partition partition_in(const struct manifest *manifest, const char *name) {
    return (struct partition){{0, (unsigned)manifest_get(manifest, value_name(name, PARTS).text)},
                              manifest_get(manifest, value_name(name, LIMBS).text)};
}

/* The same from every part of one checkpoint, and from a whole one however its files are named. */
static struct manifest whole_of(const struct manifest *saved) {
    struct manifest whole = {0};
    memcpy(whole.job, saved->job, sizeof whole.job);
    memcpy(whole.step, saved->step, sizeof whole.step);
    for (unsigned i = 0; i < saved->numbers && !manifest_get(saved, "parts"); i++) {
        whole.number[whole.numbers] = saved->number[i];
        whole.number[whole.numbers].striped = 0;
        whole.number[whole.numbers++].file = 0;
    }
    for (const struct manifest_value *each = saved->value; each < saved->value + saved->values;
         each++) {
        const char *suffix = strrchr(each->name, '_');
        if (strcmp(each->name, "part") != 0)
            manifest_add(&whole, each->name, each->value);
        if (!suffix || strcmp(suffix, PARTS) != 0 || whole.numbers == MANIFEST_NUMBERS_MAX)
            continue;
        struct manifest_number *number = &whole.number[whole.numbers++];
        memcpy(number->name, each->name, (size_t)(suffix - each->name));
        number->limbs = partition_in(saved, number->name).limbs;
        number->residue = manifest_get(saved, value_name(number->name, RESIDUE).text);
    }
    return whole;
}

/* Whether a part's manifest has a file for its part of every number. */
static bool has_its_parts(const struct manifest *saved, const struct manifest *whole) {
    uint64_t part = manifest_get(saved, "part"), parts = manifest_get(saved, "parts");
    for (unsigned i = 0; i < whole->numbers; i++) {
        const char *name = whole->number[i].name;
        struct partition partition = partition_in(saved, name);
        if (!partition.ranks.size || partition.ranks.size > parts)
            return false;
        uint64_t limbs = partition_start(partition, (unsigned)part + 1) -
                         partition_start(partition, (unsigned)part);
        const struct manifest_number *own = manifest_find(saved, name);
        if (limbs && (!own || own->limbs < limbs))
            return false;
    }
    return part < parts;
}

static bool is_usable_part(const void *self, const struct manifest *saved) {
    const struct checkpoint_job *job = self;
    struct manifest whole = whole_of(saved);
    return has_its_parts(saved, &whole) && job->usable(job->self, &whole);
}

struct checkpoint_job part_job(const struct checkpoint_job *whole) {
    struct checkpoint_job job = {.usable = is_usable_part, .self = whole};
    memcpy(job.name, whole->name, sizeof job.name);
    return job;
}

/* Saving */

/* A part's residue is taken before the whole is checked, and the writer holds the file to it. */
milu_status part_offer(struct checkpoint_writer *writer, const struct manifest *manifest,
                       struct engine *engine, const struct checkpoint_number *numbers,
                       unsigned count) {
    struct manifest draft = *manifest;
    struct checkpoint_number own[MANIFEST_NUMBERS_MAX];
    unsigned owned = 0;
    bool intact = true;
    engine_require(engine, draft.values + 2 + 3 * count <= MANIFEST_VALUES_MAX,
                   "the parts of a checkpoint to fit in a manifest");
    /* Libraries may round its reals differently, and the parts must agree. */
    engine_broadcast(engine, &draft, sizeof draft, 0);
    TRY(engine->status);
    manifest_add(&draft, "part", engine_rank(engine));
    manifest_add(&draft, "parts", engine->link->ranks);
    for (const struct checkpoint_number *each = numbers; each < numbers + count; each++) {
        struct number *part = number_part(engine, each->number);
        manifest_add(&draft, value_name(each->name, LIMBS).text, each->number->limbs);
        manifest_add(&draft, value_name(each->name, RESIDUE).text, each->residue);
        manifest_add(&draft, value_name(each->name, PARTS).text,
                     partition_of(engine, each->number).ranks.size);
        if (part)
            own[owned++] = (struct checkpoint_number){
                each->name, part, number_residue(engine->local, part), each->is_new};
        intact &= checkpoint_number_is_intact(engine, *each);
    }
    intact = engine_all(engine, intact);
    TRY(engine->status);
    milu_status status =
        intact ? checkpoint_writer_offer(writer, &draft, engine->local, own, owned) : MILU_WRONG;
    if (engine->setup.dry || (status != MILU_OK && status != MILU_WRONG))
        return status;
    /* This also keeps any rank from saving again before all have saved. */
    uint64_t wrong = status == MILU_WRONG;
    TRY(link_reduce(engine->link, &wrong, LINK_MAX));
    return wrong ? MILU_WRONG : MILU_OK;
}

/* Finding */

/* Orders checkpoints, and tells apart those that have come equally far. */
struct key {
    uint64_t progress, digest;
};

static bool is_below(struct key a, struct key b) {
    return a.progress != b.progress ? a.progress < b.progress : a.digest < b.digest;
}

static uint64_t digest_of(const struct manifest *whole) {
    char text[MANIFEST_BYTES_MAX];
    return digest(text, manifest_print(text, whole));
}

/* The best checkpoint below a ceiling of which this rank sees a part. */
struct survey {
    struct context *context;
    const struct folders *scratch;
    const struct checkpoint_job *job;
    struct key ceiling, best;
    struct manifest whole;
    unsigned parts; /* of the folder that is being read */
    milu_status status;
};

/* Accepts nothing, so that it is shown both manifests of a folder. */
static bool consider(const void *self, const struct manifest *saved) {
    struct survey *survey = (struct survey *)self;
    const struct checkpoint_job *job = survey->job;
    struct manifest whole = whole_of(saved);
    if (strcmp(saved->job, job->name) != 0) {
        survey->status =
            scratch_refuse_job(survey->context, folders_text(survey->scratch).text, saved->job);
    } else if (manifest_get(saved, "parts") == survey->parts &&
               (survey->parts ? is_usable_part(job, saved) : job->usable(job->self, saved))) {
        struct key key = {job->progress(job->self, &whole), digest_of(&whole)};
        if (is_below(survey->best, key) && is_below(key, survey->ceiling)) {
            survey->best = key;
            survey->whole = whole;
        }
    }
    return false;
}

static void survey_folders(struct survey *survey, struct folders folders) {
    struct manifest ignored;
    milu_status status = saved_peek(survey->context, &ignored,
                                    &(struct saved_query){folders, consider, survey}, false);
    survey->status = survey->status == MILU_OK ? status : survey->status;
}

/* Any part describes the whole, so of a row of folders with the same count one is enough. */
static void survey_part(void *self, struct rank_folder folder) {
    struct survey *survey = self;
    if (!folder.parts || (folder.parts == survey->parts && folder.index > 0))
        return;
    survey->parts = folder.parts;
    survey_folders(survey, rank_folders(survey->scratch, folder));
}

/* Leaves the best that any rank sees in every rank's survey. */
static milu_status propose(struct survey *survey, struct link *link) {
    survey->best = (struct key){0};
    survey->parts = 0;
    if (link)
        survey_folders(survey, *survey->scratch);
    rank_folders_list(survey->scratch, survey_part, survey);
    TRY(link_agree(link, survey->status));
    struct key *keys;
    unsigned proposer = 0;
    TRY(link_gather(survey->context, link, (void **)&keys, &survey->best, sizeof *keys));
    for (unsigned rank = 1; rank < link_ranks(link); rank++)
        proposer = is_below(keys[proposer], keys[rank]) ? rank : proposer;
    survey->best = keys[proposer];
    free(keys);
    return link_broadcast(link, &survey->whole, sizeof survey->whole, proposer);
}

/* One part of a checkpoint. */
struct wanted {
    const struct parted *parted;
    unsigned part;
};

static bool is_wanted(const void *self, const struct manifest *saved) {
    const struct wanted *wanted = self;
    struct manifest whole = whole_of(saved);
    return digest_of(&whole) == digest_of(&wanted->parted->whole) &&
           manifest_get(saved, "part") == wanted->part &&
           (!wanted->parted->parts || has_its_parts(saved, &whole));
}

static struct saved_query query_part(void *self, unsigned part) {
    struct wanted *wanted = self;
    const struct parted *parted = wanted->parted;
    wanted->part = part;
    return (struct saved_query){
        parted->parts ? rank_folders(parted->scratch, (struct rank_folder){part, parted->parts})
                      : *parted->scratch,
        is_wanted, wanted};
}

static unsigned folders_of(const struct parted *parted) {
    return parted->parts ? parted->parts : 1;
}

/* Leaves `loss` alone if every part has a reader, or if it tells of a further checkpoint already.
 */
static bool is_complete(const struct parted *parted, unsigned ranks, char *loss, size_t size) {
    unsigned missing = 0, first = 0;
    for (unsigned part = folders_of(parted); part-- > 0;)
        if (parted->readers[part] == ranks) {
            missing++;
            first = part;
        }
    if (missing && !*loss)
        snprintf(
            loss, size,
            "the %s checkpoint in %.300s has %u parts, and no rank can read %u of them, such as "
            "%.40s, which is unfinished, damaged or on another node's disk",
            parted->whole.step, folders_text(parted->scratch).text, folders_of(parted), missing,
            query_part(&(struct wanted){parted, 0}, first).folders.subfolder);
    return !missing;
}

static void report_loss(const struct checkpoint_job *job, const char *loss, bool has_earlier) {
    char text[CONTEXT_MESSAGE_BYTES];
    snprintf(text, sizeof text, "%s; %s", loss,
             has_earlier ? "the work since an earlier one is done again"
                         : "all the work is done again");
    if (*loss && job->notice)
        job->notice(job->listener, text);
}

static milu_status search(struct survey *survey, struct link *link, struct parted *parted,
                          uint64_t progress) {
    char loss[CONTEXT_MESSAGE_BYTES / 2] = "";
    for (;; survey->ceiling = survey->best) {
        free(parted->readers);
        parted->readers = NULL;
        TRY(propose(survey, link));
        if (survey->best.progress <= progress)
            break;
        parted->whole = survey->whole;
        parted->parts = (unsigned)manifest_get(&parted->whole, "parts");
        TRY(saved_locate(survey->context, link, &parted->readers, folders_of(parted), query_part,
                         &(struct wanted){parted, 0}));
        if (is_complete(parted, link_ranks(link), loss, sizeof loss))
            break;
    }
    report_loss(survey->job, loss, parted->readers || progress);
    return MILU_OK;
}

milu_status parted_find(struct context *context, struct link *link, struct parted **found,
                        const struct folders *scratch, const struct checkpoint_job *job,
                        uint64_t progress) {
    struct parted *parted = *found = calloc(1, sizeof *parted);
    if (!parted)
        return memory_limit_refused(context, sizeof *parted);
    parted->scratch = scratch;
    struct survey survey = {context, scratch, job, .ceiling = {UINT64_MAX, UINT64_MAX}};
    milu_status status = search(&survey, link, parted, progress);
    if (status != MILU_OK || !parted->readers) {
        parted_free(parted);
        *found = NULL;
    }
    return status;
}

void parted_free(struct parted *parted) {
    if (parted)
        free(parted->readers);
    free(parted);
}

bool part_is_past(const struct checkpoint *own, const struct checkpoint_job *whole,
                  const struct parted *resumed) {
    const struct manifest *latest = checkpoint_latest(own);
    if (!latest || !resumed)
        return latest != NULL;
    struct manifest saved = whole_of(latest);
    return digest_of(&saved) != digest_of(&resumed->whole) &&
           whole->progress(whole->self, &saved) >= whole->progress(whole->self, &resumed->whole);
}

struct number *parted_load(const struct parted *parted, struct engine *engine, const char *name,
                           uint64_t *residue) {
    const struct manifest_number *saved = manifest_find(&parted->whole, name);
    struct partition partition = parted->parts ? partition_in(&parted->whole, name)
                                               : (struct partition){{0, 1}, saved->limbs};
    struct number *number = number_create(engine, saved->limbs);
    /* On a shared disk, or on the same nodes as before, each rank can read its own limbs. */
    bool is_loaded = false;
    for (int by_readers = 0; by_readers < 2 && !is_loaded; by_readers++) {
        is_loaded = true;
        for (unsigned part = 0; part < partition.ranks.size; part++) {
            uint64_t first = partition_start(partition, part);
            struct slice to = {number, first, partition_start(partition, part + 1) - first};
            struct wanted wanted = {parted, 0};
            struct saved_query query = query_part(&wanted, part);
            if (by_readers)
                saved_load(engine, to, &query, parted->readers[part], name);
            else
                is_loaded = is_loaded && saved_load_own(engine, to, &query, name);
        }
        is_loaded = engine_all(engine, is_loaded);
    }
    *residue = saved->residue;
    return number;
}
