#include "digitfile/layout.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/count.h"
#include "digitfile/digit.h"

PRINTF_LIKE(2, 3) static void append(char *text, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, LAYOUT_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

static char *new_note(struct layout *layout, bool is_warning) {
    struct layout_note *note = &layout->notes[layout->note_count++];
    note->is_warning = is_warning;
    return note->text;
}

static void describe_set(struct layout *layout, const struct ycd_set *set) {
    const struct ycd_header *last = &set->blocks[set->length - 1].header;
    append(layout->text, "%s .ycd, %s block%s of %s digits", digit_base_name(last->base),
           count_grouped(set->length).text, count_plural(set->length),
           count_grouped(last->block_size).text);
    if (set->promised > set->end)
        append(new_note(layout, true),
               "the set has %s digits, but block %s and any after it are missing",
               count_grouped(set->promised).text, count_grouped(last->id + 1).text);
}

static void describe_text(struct layout *layout, const struct text *text, const char *name) {
    append(layout->text, "%s text", digit_base_name(text->base));
    if (*text->whole)
        append(layout->text, " after '%s'", text->whole);
    if (text->lines <= 1)
        append(layout->text, ", one line");
    else if (text->width)
        append(layout->text, ", lines of %s digit%s", count_grouped(text->width).text,
               count_plural(text->width));
    else
        append(layout->text, ", long lines");
    if (text->group)
        append(layout->text, " in groups of %s", count_grouped(text->group).text);
    if (text_has_labels(text))
        append(layout->text, ", with labels");
    if (text->lines_above)
        append(layout->text, ", below %s line%s of other text",
               count_grouped(text->lines_above).text, count_plural(text->lines_above));
    if (text->jumped)
        append(layout->text, ", read by seeking");

    if (*text->other.name)
        append(new_note(layout, true), "the digits start as %s does, and not %s; use --constant %s",
               text->other.name, name, text->other.name);
    else if (!text->like_expected ||
             (text->like_expected == LIKE_NEARLY && text->count > OPENING_DIGITS))
        append(
            new_note(layout, true),
            "the digits start %.12s, which is not how %s starts; position 1 is the first of them",
            text->head, name);
    if (text->odd_label.line)
        append(
            new_note(layout, true),
            "the label on line %s says %s where the count is %s, so digits may have been lost or "
            "added before it",
            count_grouped(text->odd_label.line).text, count_grouped(text->odd_label.value).text,
            count_grouped(text->odd_label.count).text);
    if (text->footer.bytes)
        append(new_note(layout, false), "a footer of %s byte%s, from line %s on, was left unread",
               count_grouped(text->footer.bytes).text, count_plural(text->footer.bytes),
               count_grouped(text->footer.first_line).text);
}

void layout_describe(struct layout *layout, const struct reader *reader) {
    *layout = (struct layout){0};
    if (reader->is_ycd)
        describe_set(layout, &reader->set);
    else
        describe_text(layout, &reader->text, reader->expected.name);
}
