/* Short texts by value, and the languages that they are written in. */
#ifndef MILU_APPS_LAB_PAGE_LABEL_H
#define MILU_APPS_LAB_PAGE_LABEL_H

#include "base/os/printf_like.h"

enum language { LANGUAGE_ENGLISH, LANGUAGE_CHINESE, LANGUAGES };

/* Picks by the language of `page`. Both stand side by side, so that the compiler checks both
 * formats. */
#define SAY(english, chinese) (page->language == LANGUAGE_CHINESE ? (chinese) : (english))

struct label {
    char text[256];
};

/* A longer text is cut between two characters, and ends in "…". */
struct label label_of(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
