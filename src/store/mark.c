/* As with a manifest, the parser reads loosely and then prints what it read. */
#include "store/mark.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "base/word.h"

_Static_assert(MANIFEST_BYTES_MAX > 256 + FOLDERS_MAX * (32 + MARK_PATH_BYTES),
               "the longest mark fits");

void mark_init(struct mark *mark, const char *job, uint64_t run, const struct folders *folders,
               const struct striping *striping) {
    *mark = (struct mark){.run = run, .striping = *striping};
    snprintf(mark->job, sizeof mark->job, "%s", job);
    for (unsigned i = 0; i < folders->count; i++) {
        snprintf(mark->paths[i], MARK_PATH_BYTES, "%s", folders->paths[i]);
        for (char *each = mark->paths[i]; *each; each++)
            if ((unsigned char)*each < ' ') /* a line feed would end the line */
                *each = '?';
    }
}

size_t mark_print(char text[MANIFEST_BYTES_MAX], const struct mark *mark) {
    char *end = text;
    end += sprintf(end, MANIFEST_HEADING "%d\njob %s\nrun %016" PRIx64 "\nplace %u\n",
                   MANIFEST_VERSION_STRIPED, mark->job, mark->run, mark->place);
    for (unsigned i = 0; i < mark->striping.count; i++)
        end += sprintf(end, "pages %" PRIu64 " in %s\n", mark->striping.pages[i], mark->paths[i]);
    return manifest_seal(text, (size_t)(end - text));
}

static void read_line(struct mark *mark, const char *line) {
    struct striping *striping = &mark->striping;
    char word[21];
    int path_at = 0;
    if (sscanf(line, "job %127[^\n]", mark->job) == 1)
        return;
    if (sscanf(line, "run %16[0-9a-f]", word) == 1) {
        mark->run = strtoull(word, NULL, 16);
    } else if (sscanf(line, "place %2[0-9]", word) == 1) {
        mark->place = (unsigned)strtoul(word, NULL, 10);
    } else if (sscanf(line, "pages %20[0-9] in%*1[ ]%n", word, &path_at) == 1 && path_at &&
               striping->count < FOLDERS_MAX) {
        snprintf(mark->paths[striping->count], MARK_PATH_BYTES, "%s", line + path_at);
        striping->pages[striping->count++] = word_min(strtoull(word, NULL, 10), STRIPE_PAGES_MAX);
    }
}

enum manifest_verdict mark_parse(struct mark *mark, const void *data, size_t bytes) {
    *mark = (struct mark){0};
    char text[MANIFEST_BYTES_MAX], *rest;
    uint64_t version = manifest_unseal(text, data, bytes);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(mark, line);
    bool is_sound = mark->striping.count > 1 && mark->place < mark->striping.count &&
                    striping_round_pages(&mark->striping) && mark_print(text, mark) == bytes &&
                    memcmp(text, data, bytes) == 0;
    return manifest_verdict_of(is_sound, version);
}
