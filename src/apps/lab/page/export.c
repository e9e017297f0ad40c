#include "apps/lab/page/export.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "base/output.h"

milu_status export_init(struct context *context, struct export *export, const char *folder) {
    *export = (struct export){.context = context, .folder = folder};
    if (!folder)
        return MILU_OK;
    struct file_info info;
    export->made_folder = file_info_at(&info, folder) != 0;
    if (!export->made_folder && !info.folder)
        return context_fail(context, MILU_IO, "%.200s is a file; give --export a folder", folder);
    int error = folder_create(folder);
    error = error ? error : path_writable(folder);
    if (error)
        return context_fail(context, MILU_IO, "cannot export to %.200s: %s", folder,
                            strerror(error));
    return MILU_OK;
}

static milu_status choose_stem(struct export *export, struct label *stem, struct names *used,
                               const char *name) {
    const struct name *entry = names_use(used, name);
    if (!entry)
        return context_fail(export->context, MILU_NO_MEMORY, "no memory for the export");
    *stem = entry->uses > 1 ? label_of("%s-%d", name, entry->uses) : entry->label;
    return MILU_OK;
}

static milu_status save(struct export *export, const struct label *stem, const char *extension,
                        const char *data, size_t bytes) {
    struct path path = path_format("%s/%s.%s", export->folder, stem->text, extension);
    struct output output;
    TRY(output_init(export->context, &output, path.text, bytes));
    milu_status status = output_write(export->context, &output, data, bytes);
    if (status == MILU_OK)
        status = output_commit(export->context, &output);
    output_clear(&output);
    return status;
}

milu_status export_table(struct export *export, const struct table *table, const char *name) {
    static const struct {
        const char *extension;
        void (*write)(FILE *stream, const struct table *table);
    } formats[] = {
        {"md", table_write_markdown}, {"tex", table_write_latex}, {"csv", table_write_csv}};
    if (!export->folder)
        return MILU_OK;
    struct label stem;
    milu_status status = choose_stem(export, &stem, &export->tables, name);
    for (size_t i = 0; i < sizeof formats / sizeof *formats && status == MILU_OK; i++) {
        char *text = NULL;
        size_t bytes = 0;
        FILE *stream = open_memstream(&text, &bytes);
        if (stream)
            formats[i].write(stream, table);
        status = stream && fclose(stream) == 0
                     ? save(export, &stem, formats[i].extension, text, bytes)
                     : context_fail(export->context, MILU_NO_MEMORY, "no memory for the export");
        free(text);
    }
    return status;
}

milu_status export_chart(struct export *export, const struct chart *chart,
                         const struct picture *svg) {
    if (!export->folder)
        return MILU_OK;
    struct label stem;
    struct picture png;
    TRY(choose_stem(export, &stem, &export->charts, chart->name));
    TRY(save(export, &stem, "svg", svg->data, svg->bytes));
    TRY(chart_draw(export->context, &png, chart, PICTURE_PNG, 0));
    milu_status status = save(export, &stem, "png", png.data, png.bytes);
    free(png.data);
    return status;
}

void export_clear(struct export *export) {
    if (export->made_folder)
        folder_remove(export->folder);
    names_clear(&export->tables);
    names_clear(&export->charts);
}
