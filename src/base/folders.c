#include "base/folders.h"

#include <string.h>

/* Leaves room in a message for what to do. */
enum { TEXT_BYTES = 120 };

struct path folders_path(const struct folders *folders, unsigned index) {
    return path_format("%s%s%s", folders->paths[index], *folders->subfolder ? "/" : "",
                       folders->subfolder);
}

struct path folders_text(const struct folders *folders) {
    struct path text = folders->count ? folders_path(folders, 0) : path_format("no folder");
    for (unsigned i = 1; i < folders->count; i++) {
        bool is_last = i + 1 == folders->count;
        if (!is_last && strlen(text.text) > TEXT_BYTES)
            return path_format("%s and %u more", text.text, folders->count - i);
        text = path_format("%s%s%s", text.text, is_last ? " and " : ", ",
                           folders_path(folders, i).text);
    }
    return text;
}
