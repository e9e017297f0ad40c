#include "apps/lab/page/label.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

struct label label_of(const char *format, ...) {
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof label.text)
        memcpy(label.text + utf8_prefix(label.text, sizeof label.text - sizeof "…"), "…",
               sizeof "…");
    return label;
}
