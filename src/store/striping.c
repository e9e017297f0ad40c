#include "store/striping.h"

#include "base/word.h"
#include "store/digest.h"

/* The mean stripe. A shorter one would be too coarse a measure of room, and a longer one would
 * leave a drive idle for too long. */
enum { MEAN_PAGES_MIN = 64, MEAN_PAGES_MAX = 256 };

_Static_assert(STRIPE_PAGES_MAX >= FOLDERS_MAX * MEAN_PAGES_MAX, "one folder may have a round");

const struct striping striping_none = {1, {MEAN_PAGES_MAX}};

struct striping striping_for(const uint64_t *room, unsigned count, uint64_t transfer_bytes) {
    uint64_t mean = 2 * transfer_bytes / PAGE_BYTES / count;
    mean = word_min(word_max(mean, MEAN_PAGES_MIN), MEAN_PAGES_MAX);
    uint128 total = 0;
    for (unsigned i = 0; i < count; i++)
        total += room[i];
    struct striping striping = {.count = count};
    for (unsigned i = 0; i < count; i++)
        striping.pages[i] =
            total ? (uint64_t)(((uint128)room[i] * mean * count + total / 2) / total) : mean;
    return striping;
}

uint64_t striping_round_pages(const struct striping *striping) {
    uint64_t pages = striping->pages[0];
    for (unsigned i = 1; i < striping->count; i++)
        pages += striping->pages[i];
    return pages;
}

/* The stripes of one round, as pages counted from its start. */
struct round {
    uint64_t first[FOLDERS_MAX], pages[FOLDERS_MAX];
};

static struct round round_at(const struct striping *striping, uint64_t id, uint64_t blob_bytes,
                             uint64_t index) {
    uint64_t whole = striping_round_pages(striping), key[] = {id, index};
    uint64_t length = word_min(whole, blob_bytes / PAGE_BYTES - index * whole);
    uint64_t start = digest(key, sizeof key) % striping->count, before = 0;
    struct round round = {0};
    for (unsigned turn = 0; turn < striping->count; turn++) {
        uint64_t folder = (start + turn) % striping->count;
        round.first[folder] = length * before / whole;
        before += striping->pages[folder];
        round.pages[folder] = length * before / whole - round.first[folder];
    }
    return round;
}

struct stripe striping_locate(const struct striping *striping, uint64_t id, uint64_t blob_bytes,
                              uint64_t offset) {
    if (striping->count == 1 || offset >= blob_bytes)
        return (struct stripe){0, offset, UINT64_MAX};
    uint64_t round_bytes = striping_round_pages(striping) * PAGE_BYTES;
    uint64_t index = offset / round_bytes, page = offset % round_bytes / PAGE_BYTES;
    struct round round = round_at(striping, id, blob_bytes, index);
    unsigned folder = 0;
    while (page < round.first[folder] || page >= round.first[folder] + round.pages[folder])
        folder++;
    uint64_t inside = offset % round_bytes - round.first[folder] * PAGE_BYTES;
    return (struct stripe){folder, index * striping->pages[folder] * PAGE_BYTES + inside,
                           round.pages[folder] * PAGE_BYTES - inside};
}

uint64_t striping_file_bytes(const struct striping *striping, uint64_t id, uint64_t blob_bytes,
                             unsigned folder) {
    uint64_t rounds = blob_bytes / PAGE_BYTES / striping_round_pages(striping);
    uint64_t last_pages = round_at(striping, id, blob_bytes, rounds).pages[folder];
    return (rounds * striping->pages[folder] + last_pages) * PAGE_BYTES;
}
