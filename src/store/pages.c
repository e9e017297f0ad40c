#include "store/pages.h"

#include <errno.h>
#include <string.h>

#include "base/gmp_guarded.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold limbs as memory does");

enum { PAGE_WORDS = PAGE_LIMBS + 1 };

static uint64_t checksum(const struct store *store, const uint64_t *page, struct view view,
                         uint64_t index) {
    uint64_t parts[] = {store->hash(page, PAGE_LIMBS * sizeof *page), view.blob->id, index};
    return digest(parts, sizeof parts);
}

static struct stripe stripe_at(const struct blob *blob, uint64_t offset) {
    return striping_locate(blob->striping, blob->id, blob->file_bytes, offset);
}

static bool failed(struct io_channel *channel, const struct blob *blob, uint64_t offset, int error,
                   const char *doing) {
    channel->error = error;
    channel->doing = doing;
    channel->file = blob->id;
    channel->folder = stripe_at(blob, offset).folder;
    return false;
}

bool pages_transfer(struct io_channel *channel, const struct blob *blob, void *memory,
                    uint64_t offset, uint64_t bytes, bool writing) {
    for (uint64_t done = 0, length; done < bytes; done += length) {
        struct stripe stripe = stripe_at(blob, offset + done);
        int file = blob->files[stripe.folder];
        char *piece = (char *)memory + done;
        length = word_min(stripe.bytes, bytes - done);
        int error = writing ? file_write_at(file, piece, length, stripe.offset)
                            : file_read_at(file, piece, length, stripe.offset);
        if (error)
            return failed(channel, blob, offset + done, error, writing ? "write" : "read");
        traffic_add(&channel->moved, traffic_of(length, 1, writing));
    }
    return true;
}

static bool transfer(struct io_channel *channel, const struct blob *blob, uint64_t index,
                     uint64_t pages, bool writing) {
    return pages_transfer(channel, blob, channel->buffer, index * PAGE_BYTES, pages * PAGE_BYTES,
                          writing);
}

static void read_file(struct store *store, struct io_channel *channel, uint64_t *to,
                      struct view view, uint64_t at, uint64_t end) {
    while (at < end && !channel->error) {
        uint64_t index = at / PAGE_LIMBS;
        uint64_t pages = word_min(channel->bytes / PAGE_BYTES, ceil_div(end, PAGE_LIMBS) - index);
        transfer(channel, view.blob, index, pages, false);
        for (uint64_t i = 0; i < pages && !channel->error; i++) {
            const uint64_t *page = channel->buffer + i * PAGE_WORDS;
            if (page[PAGE_LIMBS] != checksum(store, page, view, index + i))
                failed(channel, view.blob, (index + i) * PAGE_BYTES, EBADMSG, "read");
            uint64_t count = word_min(end - at, PAGE_LIMBS - at % PAGE_LIMBS);
            memcpy(to, page + at % PAGE_LIMBS, count * sizeof *to);
            to += count;
            at += count;
        }
    }
}

/* Changes part of a page, which is all zero if nothing has been written to it yet. Another channel
 * may have the other part. A patch that the disk drops in silence leaves a sound page, and is left
 * to the checks on the arithmetic. */
static void patch_page(struct store *store, struct io_channel *channel, struct view view,
                       uint64_t at, const uint64_t *from, uint64_t count) {
    uint64_t *page = channel->buffer;
    uint64_t index = at / PAGE_LIMBS;
    mutex_lock(&store->io_pool.patch_lock);
    if (transfer(channel, view.blob, index, 1, false)) {
        if (page[PAGE_LIMBS] == checksum(store, page, view, index) ||
            mpn_zero_p(page, PAGE_WORDS)) {
            memcpy(page + at % PAGE_LIMBS, from, count * sizeof *from);
            page[PAGE_LIMBS] = checksum(store, page, view, index);
            transfer(channel, view.blob, index, 1, true);
        } else {
            failed(channel, view.blob, index * PAGE_BYTES, EBADMSG, "read");
        }
    }
    mutex_unlock(&store->io_pool.patch_lock);
}

static void write_pages(struct store *store, struct io_channel *channel, struct view view,
                        uint64_t index, const uint64_t *from, uint64_t count) {
    uint64_t pages = ceil_div(count, PAGE_LIMBS);
    for (uint64_t i = 0; i < pages; i++) {
        uint64_t *page = channel->buffer + i * PAGE_WORDS;
        uint64_t given = word_min(PAGE_LIMBS, count - i * PAGE_LIMBS);
        memcpy(page, from + i * PAGE_LIMBS, given * sizeof *page);
        memset(page + given, 0, (PAGE_LIMBS - given) * sizeof *page);
        page[PAGE_LIMBS] = checksum(store, page, view, index + i);
    }
    transfer(channel, view.blob, index, pages, true);
}

static void write_file(struct store *store, struct io_channel *channel, struct view view,
                       uint64_t at, uint64_t end, const uint64_t *from) {
    uint64_t whole_end = end == view.blob->limbs ? end : end - end % PAGE_LIMBS;
    for (uint64_t count; at < end && !channel->error; at += count, from += count)
        if (at % PAGE_LIMBS || at == whole_end) {
            count = word_min(end - at, PAGE_LIMBS - at % PAGE_LIMBS);
            patch_page(store, channel, view, at, from, count);
        } else {
            count = word_min(whole_end - at, channel->bytes / PAGE_BYTES * PAGE_LIMBS);
            write_pages(store, channel, view, at / PAGE_LIMBS, from, count);
        }
}

/* The part of a range of positions that a view covers: after `skipped` positions, `count` limbs
 * from the blob's `first`. */
struct overlap {
    uint64_t skipped, first, count;
};

static struct overlap overlap_of(struct view view, uint64_t at, uint64_t count) {
    uint64_t low = word_min(word_max(at, view.shift), at + count);
    uint64_t high = word_min(at + count, view.shift + view.count);
    return (struct overlap){low - at, view.first + low - view.shift, sub_saturating(high, low)};
}

void view_read(struct store *store, struct io_channel *channel, uint64_t *to, struct view view,
               uint64_t at, uint64_t count) {
    struct overlap part = overlap_of(view, at, count);
    memset(to, 0, part.skipped * sizeof *to);
    to += part.skipped;
    memset(to + part.count, 0, (count - part.skipped - part.count) * sizeof *to);
    if (part.count && view.blob->pooled)
        memcpy(to, blob_memory(store, view.blob) + part.first, part.count * sizeof *to);
    else if (part.count)
        read_file(store, channel, to, view, part.first, part.first + part.count);
}

void view_write(struct store *store, struct io_channel *channel, struct view view, uint64_t at,
                const uint64_t *from, uint64_t count) {
    struct overlap part = overlap_of(view, at, count);
    from += part.skipped;
    if (part.count && view.blob->pooled)
        memcpy(blob_memory(store, view.blob) + part.first, from, part.count * sizeof *from);
    else if (part.count)
        write_file(store, channel, view, part.first, part.first + part.count, from);
}
