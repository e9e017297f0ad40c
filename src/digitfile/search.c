#include "digitfile/search.h"

#include "base/word.h"
#include "digitfile/lanes.h"

/* With only ten symbols, skipping ahead as Boyer-Moore does gains little. Comparing four digits of
 * the pattern at 64 starts at once leaves one block in 150 to look at closely. */
enum { PROBES = 4 };

_Static_assert(SEARCH_PATTERN_MAX + 2 * SEARCH_CONTEXT <= READER_KEEP_MAX, "a match spans windows");
_Static_assert((int)LANES_BLOCK <= (int)READER_SLACK, "the last block is read whole");

size_t search_in(const char *digits, size_t starts, const char *pattern, size_t length) {
    size_t offsets[PROBES];
    lanes wanted[PROBES];
    for (size_t probe = 0; probe < PROBES; probe++) {
        offsets[probe] = (length - 1) * probe / (PROBES - 1);
        wanted[probe] = lanes_of(pattern[offsets[probe]]);
    }
    for (size_t block = 0; block < starts; block += LANES_BLOCK) {
        lanes hits[LANES_BLOCK / LANES];
        lanes any = {0};
        for (size_t i = 0; i < LANES_BLOCK / LANES; i++) {
            const char *at = digits + block + i * LANES;
            hits[i] = (lanes)(lanes_load(at) == wanted[0]);
            for (size_t probe = 1; probe < PROBES; probe++)
                hits[i] &= (lanes)(lanes_load(at + offsets[probe]) == wanted[probe]);
            any |= hits[i];
        }
        for (uint64_t bits = lanes_any(any) ? lanes_bits(hits) : 0; bits; bits &= bits - 1) {
            size_t start = block + (size_t)__builtin_ctzll(bits);
            if (start >= starts)
                return starts;
            if (length <= PROBES || memcmp(digits + start, pattern, length) == 0)
                return start;
        }
    }
    return starts;
}

milu_status search_next(struct search *search, struct match *match) {
    struct reader *reader = search->reader;
    size_t length = search->length;
    for (;;) {
        size_t from = search->next - 1 - reader->before;
        size_t held_back = length - 1 + (reader->ended ? 0 : SEARCH_CONTEXT);
        size_t starts = sub_saturating(reader->length, from + held_back);
        size_t found = search_in(reader->digits + from, starts, search->pattern, length);
        search->next += found;
        if (found < starts) {
            size_t at = from + found;
            *match =
                (struct match){search->next++, reader->digits + at, word_min(at, SEARCH_CONTEXT),
                               word_min(reader->length - at - length, SEARCH_CONTEXT)};
            return MILU_OK;
        }
        *match = (struct match){0};
        if (reader->ended)
            return MILU_OK;
        TRY(reader_advance(reader, held_back + SEARCH_CONTEXT));
    }
}
