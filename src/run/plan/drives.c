#include "run/plan/drives.h"

#include "base/count.h"
#include "store/scratch.h"

/* What each of several folders may take beyond its share: marks, manifests, and the page by which
 * a file is rounded up. */
enum { FOLDER_MARGIN_BYTES = 256 << 10 };

static unsigned ranks_on(const struct link *link, const struct file_system *disk) {
    return !link ? 1 : disk->is_remote ? link->ranks : link->machine_ranks;
}

/* The room that the output takes on a disk, which the ranks there divide among them. */
static uint64_t output_on(const struct file_system *disk, const struct output_claim *output,
                          const struct link *link) {
    bool is_there =
        !link || link->is_with_first
            ? output->disk.device == disk->device
            : output->disk.is_remote && disk->is_remote; /* each machine numbers its own */
    return is_there ? ceil_div(output->bytes, ranks_on(link, &output->disk)) : 0;
}

static struct drive *drive_of(struct drives *drives, const struct file_system *disk) {
    struct drive *drive = drives->of;
    while (drive < drives->of + drives->count && drive->disk.device != disk->device)
        drive++;
    drives->count += drive == drives->of + drives->count;
    return drive;
}

static milu_status probe_folder(struct context *context, struct scratch_space *space,
                                const struct drives *drives, unsigned folder,
                                const struct plan_limits *limits) {
    const struct scratch_set *set = &drives->set;
    *space =
        (struct scratch_space){.disk = {.device = folder, .free_bytes = FILE_SYSTEM_UNLIMITED}};
    if (limits->as_if)
        return MILU_OK;
    TRY(scratch_probe(context, space, set->folders.paths[folder]));
    if (limits->link) { /* whose subfolder may be missing, with its parent */
        struct scratch_space own;
        scratch_probe(context, &own, folders_path(&set->folders, folder).text);
        space->held_bytes = own.held_bytes;
    }
    /* A checkpoint from one folder keeps more of that than its share, until it is replaced. */
    if (folder == 0 && set->folders.count > 1 && set->has_manifests && !set->striping.count)
        space->held_bytes = 0;
    return MILU_OK;
}

static uint64_t margin_of(const struct drives *drives, const struct drive *drive) {
    return drives->set.folders.count > 1 ? (uint64_t)drive->folders.count * FOLDER_MARGIN_BYTES : 0;
}

static uint64_t room_of(const struct drives *drives, const struct drive *drive) {
    return sub_saturating(drive->free_bytes, drive->output_bytes + margin_of(drives, drive));
}

static milu_status find_set(struct context *context, struct scratch_set *set,
                            const struct plan_limits *limits) {
    struct folders own = plan_limits_own_folders(limits);
    *set = scratch_set_as_given(&own);
    return limits->as_if ? MILU_OK : scratch_set_find(context, set, &own);
}

milu_status drives_probe(struct context *context, struct drives *drives,
                         const struct plan_limits *limits) {
    const struct link *link = limits->link;
    struct output_claim output = {0};
    if (!limits->as_if && (link || limits->output))
        output = link ? limits->shared_output : output_claim(limits->output, limits->output_bytes);
    *drives = (struct drives){
        .output_in_memory = output.disk.in_memory ? output_on(&output.disk, &output, link) : 0};
    if (!limits->scratch.count)
        return MILU_OK;
    TRY(find_set(context, &drives->set, limits));

    for (unsigned folder = 0; folder < drives->set.folders.count; folder++) {
        struct scratch_space space;
        TRY(probe_folder(context, &space, drives, folder, limits));
        struct drive *drive = drive_of(drives, &space.disk);
        drives->under[folder] = (unsigned)(drive - drives->of);
        if (!drive->folders.count)
            *drive =
                (struct drive){.disk = space.disk,
                               .free_bytes = space.disk.free_bytes / ranks_on(link, &space.disk),
                               .output_bytes = output_on(&space.disk, &output, link)};
        drive->folders.paths[drive->folders.count++] = drives->set.folders.paths[folder];
        drive->free_bytes += space.held_bytes;
        drives->held_in_memory += space.disk.in_memory ? space.held_bytes : 0;
    }
    return MILU_OK;
}

void drives_stripe(struct drives *drives, uint64_t transfer_bytes) {
    unsigned count = drives->set.folders.count;
    uint64_t room[FOLDERS_MAX] = {0};
    for (unsigned folder = 0; folder < count; folder++) {
        const struct drive *drive = &drives->of[drives->under[folder]];
        room[folder] = room_of(drives, drive) / drive->folders.count;
    }
    drives->striping = drives->set.striping.count ? drives->set.striping
                                                  : striping_for(room, count, transfer_bytes);
    for (unsigned folder = 0; folder < count; folder++)
        drives->of[drives->under[folder]].pages += drives->striping.pages[folder];
}

/* The part of so many bytes that goes to `pages` of each round. */
static uint64_t share_of(const struct drives *drives, uint64_t bytes, uint64_t pages) {
    return pages ? (uint64_t)((uint128)bytes * pages / striping_round_pages(&drives->striping)) : 0;
}

/* The most bytes of files, in all, of which a drive can hold its share. */
static uint64_t allowed_by(const struct drives *drives, const struct drive *drive) {
    uint64_t room = room_of(drives, drive);
    if (!drive->pages)
        return room ? UINT64_MAX : 0;
    uint128 bytes = (uint128)room * striping_round_pages(&drives->striping) / drive->pages;
    return bytes < UINT64_MAX ? (uint64_t)bytes : UINT64_MAX;
}

uint64_t drives_available(const struct drives *drives) {
    uint64_t bytes = UINT64_MAX;
    for (unsigned i = 0; i < drives->count; i++)
        bytes = word_min(bytes, allowed_by(drives, &drives->of[i]));
    return bytes;
}

uint64_t drives_bytes_in_memory(const struct drives *drives, uint64_t bytes) {
    uint64_t pages = 0;
    for (unsigned i = 0; i < drives->count; i++)
        pages += drives->of[i].disk.in_memory ? drives->of[i].pages : 0;
    return share_of(drives, bytes, pages);
}

void drives_divide(const struct drives *drives, uint64_t folder_bytes[FOLDERS_MAX],
                   uint64_t bytes) {
    uint64_t pages = 0;
    for (unsigned folder = 0; folder < drives->striping.count; folder++) {
        uint64_t before = share_of(drives, bytes, pages);
        pages += drives->striping.pages[folder];
        folder_bytes[drives->set.given[folder]] = share_of(drives, bytes, pages) - before;
    }
}

uint64_t drives_file_bytes(const struct drives *drives, uint64_t blob_bytes) {
    uint64_t pages = 0;
    for (unsigned folder = 0; folder < drives->striping.count; folder++)
        pages = word_max(pages, drives->striping.pages[folder]);
    return word_round_up(share_of(drives, blob_bytes, pages), PAGE_BYTES);
}

/* Stripes in proportion to the room leave all the drives short together, so all that are short are
 * told as one. */
milu_status drives_refuse(struct context *context, const struct drives *drives, const char *subject,
                          uint64_t bytes, bool is_rank) {
    struct drive all = {0};
    uint64_t needed = 0;
    unsigned disks = 0;
    for (const struct drive *drive = drives->of; drive < drives->of + drives->count; drive++) {
        if (allowed_by(drives, drive) >= bytes)
            continue;
        disks++;
        needed += share_of(drives, bytes, drive->pages) + margin_of(drives, drive);
        all.free_bytes += drive->free_bytes;
        all.output_bytes += drive->output_bytes;
        for (unsigned i = 0; i < drive->folders.count; i++)
            all.folders.paths[all.folders.count++] = drive->folders.paths[i];
    }
    const char *owner = disks > 1               ? "their disks have"
                        : all.folders.count > 1 ? "their disk has"
                                                : "its disk has";
    const char *remedy = drives->set.striping.count
                             ? "make room there, then run the same command to resume"
                             : "make room or choose another folder";
    return context_fail(context, MILU_NO_MEMORY, "%s need %s in %s%s and %s %s free%s; %s", subject,
                        count_bytes(needed + all.output_bytes).text,
                        folders_text(&all.folders).text,
                        all.output_bytes ? ", with the output," : "", owner,
                        count_bytes(all.free_bytes).text, is_rank ? " for each" : "", remedy);
}
