/* An option is described by a row of a table, and its text is parsed into a field of a structure.
 * Every failure is MILU_INVALID, with a message that names the option and quotes the text. */
#ifndef MILU_BASE_OPTION_PARSER_H
#define MILU_BASE_OPTION_PARSER_H

#include <stddef.h>

#include "base/context.h"
#include "base/count.h"
#include "base/folders.h"

enum { DEVICE_LIST_MAX = 16, TEXT_LIST_MAX = 16 };

/* The devices that were named, in order. Whether they exist is found out when they are used. */
struct device_list {
    int length;
    struct device_choice entries[DEVICE_LIST_MAX];
};

struct text_list {
    int length;
    const char *entries[TEXT_LIST_MAX];
};

struct device_option {
    bool given; /* tells "auto" from no choice, where other options may imply a device */
    struct device_choice choice;
};

/* Each with the type of its field. */
enum value_kind {
    VALUE_NONE,       /* bool */
    VALUE_TEXT,       /* const char * */
    VALUE_TEXT_LIST,  /* struct text_list: each use adds an entry */
    VALUE_PATH,       /* const char * */
    VALUE_FOLDERS,    /* struct folders: each use adds one */
    VALUE_WORD,       /* const char *: one of the row's words */
    VALUE_CHOICE,     /* int: the index of one of the row's words */
    VALUE_COUNT,      /* uint64_t */
    VALUE_BYTES,      /* uint64_t */
    VALUE_LIST,       /* struct count_list */
    VALUE_DURATION,   /* double, in seconds */
    VALUE_REAL,       /* double */
    VALUE_DEVICE,     /* struct device_option */
    VALUE_DEVICE_LIST /* struct device_list: each use adds an entry */
};

struct option {
    const char *name;  /* with its dashes */
    const char *value; /* as help shows it; or the row's words, with | between them */
    enum value_kind kind;
    char letter;
    size_t offset;        /* of the field */
    uint64_t least, most; /* of a count, a size or each entry of a list */
    const char *help;
};

/* Sets the option's field in `values`, which `text` must outlive. `text` is NULL for VALUE_NONE. */
milu_status option_parse(struct context *context, void *values, const struct option *option,
                         const char *text);

/* Parses a count in [least, most]. `what` names it in a message. */
milu_status option_parse_count(struct context *context, uint64_t *count, const char *text,
                               const char *what, uint64_t least, uint64_t most);

/* Finds `text` among words with | between them. */
milu_status option_parse_choice(struct context *context, int *index, const char *text,
                                const char *what, const char *choices);

#endif
