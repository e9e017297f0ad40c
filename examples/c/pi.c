/* Prints the first N digits of pi, and the hex digits from position N.
 *
 *     cc pi.c $(pkg-config --cflags --libs milu) -o pi && ./pi 50
 *
 * Where milu is not installed system-wide, docs/reference/library.md has the commands. */
#include <milu.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 50;
    milu_context *context = milu_create();
    char *text = malloc(count + 3);
    char hex[17];

    milu_status status = context && text ? MILU_OK : MILU_NO_MEMORY;
    if (status == MILU_OK)
        status = milu_digits(context, text, count + 3, count);
    if (status == MILU_OK)
        status = milu_at(context, hex, sizeof hex, count, 16);
    if (status == MILU_OK)
        printf("%s\n%s\n", text, hex);
    else
        fprintf(stderr, "pi: %s\n",
                context && text ? milu_message(context) : milu_status_text(status));
    free(text);
    milu_destroy(context);
    return status != MILU_OK;
}
