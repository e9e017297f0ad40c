#include "store/scratch_set.h"

#include <errno.h>
#include <string.h>

#include "store/scratch_files.h"
#include "store/store.h"

/* What a folder holds. */
struct contents {
    int error;    /* from opening it */
    bool is_twin; /* of one that was given before it */
    bool has_manifests, names_stripes, has_doubtful_manifest, has_number_files;

    bool has_mark;
    enum manifest_verdict verdict; /* on the mark */
    uint64_t run;
    unsigned place;
};

struct survey {
    struct context *context;
    const struct folders *given;
    struct contents of[FOLDERS_MAX];
};

static bool is_marked(const struct contents *contents) {
    return contents->has_mark && contents->verdict == MANIFEST_SOUND;
}

static void note_manifests(struct contents *contents, int folder) {
    static const char *const names[] = {SCRATCH_CURRENT, SCRATCH_PREVIOUS};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct manifest manifest;
        enum manifest_verdict verdict;
        if (scratch_read_manifest(&manifest, &verdict, folder, names[i]) == ENOENT)
            continue;
        contents->has_manifests = true;
        contents->has_doubtful_manifest |= verdict != MANIFEST_SOUND;
        contents->names_stripes |= verdict == MANIFEST_SOUND && manifest_is_striped(&manifest);
    }
}

static bool may_need_stripes(const struct contents *contents) {
    return contents->names_stripes || contents->has_doubtful_manifest;
}

static void note_number_file(void *found, const char *name) {
    *(bool *)found |= store_parse_name(&(uint64_t){0}, name);
}

static struct contents inspect(struct mark *mark, const char *path) {
    int folder;
    struct contents contents = {.error = file_open(&folder, FOLDER_WORKING, path, FILE_FOLDER)};
    if (contents.error)
        return contents;
    scratch_read_mark(mark, &contents.verdict, folder, SCRATCH_MARK_COPY);
    contents.has_mark = contents.verdict == MANIFEST_SOUND ||
                        scratch_read_mark(mark, &contents.verdict, folder, SCRATCH_MARK) != ENOENT;
    if (is_marked(&contents)) {
        contents.run = mark->run;
        contents.place = mark->place;
    }
    if (contents.place == 0)
        note_manifests(&contents, folder);
    if (contents.has_mark)
        folder_list(path, note_number_file, &contents.has_number_files);
    file_close(folder);
    return contents;
}

static bool is_twin(const struct folders *given, unsigned index) {
    bool found = false;
    for (unsigned i = 0; i < index; i++)
        found |= path_is_same(given->paths[i], given->paths[index]);
    return found;
}

/* Refuses a folder that may be a striped run's, but does not say which. */
static milu_status check_mark(const struct survey *survey, unsigned index) {
    const struct contents *contents = &survey->of[index];
    struct path path = folders_path(survey->given, index);
    if (contents->has_mark && contents->verdict == MANIFEST_NEWER)
        return context_fail(survey->context, MILU_INVALID,
                            "%s holds the stripes of a later milu; upgrade, or choose another "
                            "folder",
                            path.text);
    if (is_marked(contents) || !(contents->names_stripes || contents->has_number_files))
        return MILU_OK;
    return context_fail(survey->context, MILU_IO,
                        "%s/" SCRATCH_MARK " is %s, and the folder's stripes cannot be read "
                        "without it; put it back, or empty the run's folders to start again",
                        path.text, contents->has_mark ? "damaged or unreadable" : "missing");
}

/* The index of the folder that has a place in a run, or else the count of folders. */
static unsigned find_place(const struct survey *survey, uint64_t run, unsigned place) {
    unsigned index = 0;
    for (const struct contents *each = survey->of; index < survey->given->count; each++, index++)
        if (is_marked(each) && each->run == run && each->place == place)
            break;
    return index;
}

static bool binds(const struct survey *survey, unsigned index) {
    const struct contents *contents = &survey->of[index];
    if (!is_marked(contents))
        return false;
    unsigned first = find_place(survey, contents->run, 0);
    return first < survey->given->count ? may_need_stripes(&survey->of[first])
                                        : contents->has_number_files;
}

/* The given folder that stands where a run's own should: the one under the same path, or else any
 * that is not the run's. The count of folders if there is none. */
static unsigned find_stand_in(const struct survey *survey, const struct mark *mark,
                              unsigned place) {
    unsigned found = survey->given->count;
    for (unsigned i = survey->given->count; i-- > 0;) {
        const struct contents *contents = &survey->of[i];
        if (contents->is_twin || (is_marked(contents) && contents->run == mark->run))
            continue;
        if (strcmp(survey->given->paths[i], mark->paths[place]) == 0)
            return i;
        found = i;
    }
    return found;
}

static milu_status refuse_absent(const struct survey *survey, const struct mark *mark,
                                 unsigned witness, unsigned place) {
    struct folders recorded = {.count = mark->striping.count};
    for (unsigned i = 0; i < recorded.count; i++)
        recorded.paths[i] = mark->paths[i];
    struct path run = path_format("%s belongs to a run (%s) that is striped over %s",
                                  folders_path(survey->given, witness).text, mark->job,
                                  folders_text(&recorded).text);
    unsigned stand_in = find_stand_in(survey, mark, place);
    if (stand_in == survey->given->count)
        return context_fail(survey->context, MILU_IO,
                            "%s, but %s is missing; give --scratch for each of them, or empty "
                            "them to start again",
                            run.text, mark->paths[place]);
    const struct contents *contents = &survey->of[stand_in];
    if (contents->has_manifests && !contents->has_mark)
        return context_fail(survey->context, MILU_INVALID,
                            "%s, but %s has a checkpoint of its own; to resume from that, give "
                            "only that folder, or else mount or name the folder that was %s",
                            run.text, folders_path(survey->given, stand_in).text,
                            mark->paths[place]);
    bool is_foreign = contents->has_mark;
    const char *state = contents->error == ENOENT ? "does not exist"
                        : contents->error         ? "cannot be opened"
                        : is_foreign              ? "is a folder of another run"
                                                  : "has none of its files";
    return context_fail(survey->context, is_foreign ? MILU_INVALID : MILU_IO,
                        "%s, but %s %s; mount or name the folder that was %s, or empty the run's "
                        "folders to start again",
                        run.text, folders_path(survey->given, stand_in).text, state,
                        mark->paths[place]);
}

static void append(struct folders *folders, const char *path) {
    folders->paths[folders->count++] = path;
}

static void take(struct scratch_set *set, const struct survey *survey, unsigned index) {
    set->given[set->folders.count] = index;
    append(&set->folders, survey->given->paths[index]);
}

static bool is_taken(const struct scratch_set *set, unsigned index) {
    bool found = false;
    for (unsigned i = 0; i < set->folders.count; i++)
        found |= set->given[i] == index;
    return found;
}

/* The folders of the run whose mark the witness has. */
static milu_status take_run(struct scratch_set *set, const struct survey *survey,
                            unsigned witness) {
    struct mark mark;
    struct contents again = inspect(&mark, folders_path(survey->given, witness).text);
    if (!is_marked(&again))
        return scratch_refuse_busy(survey->context, folders_path(survey->given, witness).text);
    for (unsigned place = 0; place < mark.striping.count; place++) {
        unsigned index = find_place(survey, mark.run, place);
        if (index == survey->given->count)
            return refuse_absent(survey, &mark, witness, place);
        take(set, survey, index);
    }
    for (unsigned i = 0; i < survey->given->count; i++)
        if (!survey->of[i].is_twin && !is_taken(set, i))
            append(&set->unused, survey->given->paths[i]);
    set->striping = mark.striping;
    return MILU_OK;
}

/* A checkpoint that was made in one folder stays there, wherever that is in the list. */
static milu_status take_all(struct scratch_set *set, const struct survey *survey) {
    for (unsigned i = 0; i < survey->given->count; i++)
        if (survey->of[i].has_manifests)
            take(set, survey, i);
    if (set->folders.count > 1)
        return context_fail(survey->context, MILU_INVALID,
                            "%s each hold a checkpoint of their own; give only one of them, or "
                            "empty the others",
                            folders_text(&set->folders).text);
    for (unsigned i = 0; i < survey->given->count; i++)
        if (!survey->of[i].is_twin && !is_taken(set, i))
            take(set, survey, i);
    return MILU_OK;
}

milu_status scratch_set_find(struct context *context, struct scratch_set *set,
                             const struct folders *given) {
    struct survey survey = {.context = context, .given = given};
    *set = (struct scratch_set){.folders = *given, .unused = *given};
    set->folders.count = set->unused.count = 0;
    for (unsigned i = 0; i < given->count; i++) {
        struct mark mark;
        struct contents *contents = &survey.of[i];
        *contents = is_twin(given, i) ? (struct contents){.is_twin = true}
                                      : inspect(&mark, folders_path(given, i).text);
        TRY(check_mark(&survey, i));
        set->exists |= !contents->is_twin && !contents->error;
        set->has_marks |= contents->has_mark;
    }
    unsigned witness = 0;
    while (witness < given->count && !binds(&survey, witness))
        witness++;
    TRY(witness < given->count ? take_run(set, &survey, witness) : take_all(set, &survey));
    set->has_manifests = survey.of[set->given[0]].has_manifests;
    return MILU_OK;
}

struct scratch_set scratch_set_as_given(const struct folders *given) {
    struct scratch_set set = {.folders = *given};
    for (unsigned i = 0; i < given->count; i++)
        set.given[i] = i;
    return set;
}

milu_status scratch_refuse_busy(struct context *context, const char *path) {
    return context_fail(context, MILU_IO,
                        "%s is in use by another run; wait for it, or choose another folder", path);
}
