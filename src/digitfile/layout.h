/* Describes the layout that a reader has found in its file so far, for the user. */
#ifndef MILU_DIGITFILE_LAYOUT_H
#define MILU_DIGITFILE_LAYOUT_H

#include "digitfile/reader.h"

enum { LAYOUT_TEXT_BYTES = 256, LAYOUT_NOTES_MAX = 4 };

struct layout_note {
    char text[LAYOUT_TEXT_BYTES];
    bool is_warning; /* the digits or their positions may not be what the user thinks */
};

struct layout {
    /* Such as "decimal text after '3.', lines of 50 digits in groups of 10". */
    char text[LAYOUT_TEXT_BYTES];
    int note_count;
    struct layout_note notes[LAYOUT_NOTES_MAX];
};

void layout_describe(struct layout *layout, const struct reader *reader);

#endif
