#include "base/utf8.h"

#include <stdbool.h>

#include "base/os/libc.h"

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

int utf8_prefix(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    while (length > 0 && is_continuation(text[length]))
        length--;
    return (int)length;
}

/* The bytes of the character at `text`, or 0 if it is not well formed by RFC 3629. */
static int character_bytes(const char *text) {
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned first = (unsigned char)*text;
    if (first < 0x80)
        return 1;
    if (first < 0xc0 || first >= 0xf8)
        return 0;
    int bytes = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    unsigned code = first & (0x7fu >> bytes);
    for (int i = 1; i < bytes; i++) {
        if (!is_continuation(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fu);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[bytes] && code <= 0x10ffff && !surrogate ? bytes : 0;
}

void utf8_mend(char *text) {
    while (*text) {
        int bytes = character_bytes(text);
        if (bytes == 0)
            *text = '?';
        text += bytes;
    }
}

size_t utf8_columns(const char *text, size_t length) {
    size_t columns = 0;
    for (size_t i = 0; i < length; i++) /* from U+3000 on, most characters are wide */
        columns += is_continuation(text[i]) ? 0 : (unsigned char)text[i] >= 0xe3 ? 2 : 1;
    return columns;
}
