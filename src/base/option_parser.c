#include "base/option_parser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether `word` is the first `length` characters of `text`. */
static bool is_word(const char *word, const char *text, size_t length) {
    return strlen(word) == length && strncmp(word, text, length) == 0;
}

/* Puts `what` in front of the message of a failure. */
static milu_status blame(struct context *context, milu_status status, const char *what) {
    if (status == MILU_OK)
        return MILU_OK;
    char cause[CONTEXT_MESSAGE_BYTES];
    memcpy(cause, context->message, sizeof cause);
    return context_fail(context, status, "%s: %s", what, cause);
}

static milu_status check_range(struct context *context, uint64_t count, const char *text,
                               uint64_t least, uint64_t most) {
    if (count < least)
        return context_fail(context, MILU_INVALID, "'%.200s' is too small; the least is %s", text,
                            count_short(least).text);
    if (count > most)
        return context_fail(context, MILU_INVALID, "'%.200s' is too large; the most is %s", text,
                            count_short(most).text);
    return MILU_OK;
}

milu_status option_parse_count(struct context *context, uint64_t *count, const char *text,
                               const char *what, uint64_t least, uint64_t most) {
    TRY(blame(context, count_parse(context, count, text), what));
    return blame(context, check_range(context, *count, text, least, most), what);
}

milu_status option_parse_choice(struct context *context, int *index, const char *text,
                                const char *what, const char *choices) {
    const char *choice = choices;
    for (*index = 0; *choice; ++*index) {
        size_t length = strcspn(choice, "|");
        if (is_word(text, choice, length))
            return MILU_OK;
        choice += length + (choice[length] == '|');
    }
    return context_fail(context, MILU_INVALID, "%s: '%.200s' is unknown; choose from %s", what,
                        text, choices);
}

static milu_status parse_bytes(struct context *context, uint64_t *bytes, const char *text,
                               const struct option *option) {
    TRY(count_parse_bytes(context, bytes, text));
    return check_range(context, *bytes, text, option->least, option->most);
}

static milu_status parse_list(struct context *context, struct count_list *list, const char *text,
                              const struct option *option) {
    TRY(count_parse_list(context, list, text));
    for (int i = 0; i < list->length; i++)
        TRY(check_range(context, list->entries[i], count_short(list->entries[i]).text,
                        option->least, option->most));
    return MILU_OK;
}

static milu_status parse_real(struct context *context, double *real, const char *text) {
    char *end = NULL;
    *real = strtod(text, &end);
    if (end == text || *end || !isfinite(*real))
        return context_fail(context, MILU_INVALID,
                            "'%.200s' is not a finite number; write it like -1.5 or 2e-3", text);
    return MILU_OK;
}

static bool parse_indices(struct context *context, struct device_choice *device, const char *text) {
    int most = device->kind == DEVICE_GPU ? DEVICE_WORKERS_MAX : device->kind == DEVICE_OPENCL;
    struct count_list list;
    if (count_parse_list(context, &list, text) != MILU_OK || list.length > most)
        return false;
    for (; device->workers < list.length; device->workers++) {
        if (list.entries[device->workers] > INT32_MAX)
            return false;
        device->index[device->workers] = (int)list.entries[device->workers];
    }
    return true;
}

static milu_status parse_device(struct context *context, struct device_choice *device,
                                const char *text) {
    size_t length = strcspn(text, ":");
    for (enum device_kind kind = DEVICE_AUTO; kind <= DEVICE_OPENCL; kind++) {
        *device = (struct device_choice){.kind = kind};
        if (is_word(device_kind_name(kind), text, length) &&
            (!text[length] || parse_indices(context, device, text + length + 1)))
            return MILU_OK;
    }
    return context_fail(context, MILU_INVALID,
                        "'%.200s' is not a device; use auto, cpu, gpu, gpu:0,1 or opencl[:I]",
                        text);
}

static milu_status add_device(struct context *context, struct device_list *list, const char *text) {
    if (list->length == DEVICE_LIST_MAX)
        return context_fail(context, MILU_INVALID, "give at most %d devices", DEVICE_LIST_MAX);
    return parse_device(context, &list->entries[list->length++], text);
}

static milu_status add_text(struct context *context, struct text_list *list, const char *text) {
    if (list->length == TEXT_LIST_MAX)
        return context_fail(context, MILU_INVALID, "give it at most %d times", TEXT_LIST_MAX);
    list->entries[list->length++] = text;
    return MILU_OK;
}

static milu_status add_folder(struct context *context, struct folders *folders, const char *text) {
    if (folders->count == FOLDERS_MAX)
        return context_fail(context, MILU_INVALID, "give at most %d folders", FOLDERS_MAX);
    folders->paths[folders->count++] = text;
    return MILU_OK;
}

milu_status option_parse(struct context *context, void *values, const struct option *option,
                         const char *text) {
    const char *name = option->name;
    void *field = (char *)values + option->offset;
    switch (option->kind) {
    case VALUE_NONE:
        *(bool *)field = true;
        break;
    case VALUE_TEXT:
    case VALUE_PATH:
        *(const char **)field = text;
        break;
    case VALUE_TEXT_LIST:
        return blame(context, add_text(context, field, text), name);
    case VALUE_FOLDERS:
        return blame(context, add_folder(context, field, text), name);
    case VALUE_WORD:
        *(const char **)field = text;
        return option_parse_choice(context, &(int){0}, text, name, option->value);
    case VALUE_CHOICE:
        return option_parse_choice(context, field, text, name, option->value);
    case VALUE_COUNT:
        return option_parse_count(context, field, text, name, option->least, option->most);
    case VALUE_BYTES:
        return blame(context, parse_bytes(context, field, text, option), name);
    case VALUE_LIST:
        return blame(context, parse_list(context, field, text, option), name);
    case VALUE_DURATION:
        return blame(context, count_parse_duration(context, field, text), name);
    case VALUE_REAL:
        return blame(context, parse_real(context, field, text), name);
    case VALUE_DEVICE:
        ((struct device_option *)field)->given = true;
        return blame(context, parse_device(context, &((struct device_option *)field)->choice, text),
                     name);
    case VALUE_DEVICE_LIST:
        return blame(context, add_device(context, field, text), name);
    }
    return MILU_OK;
}
