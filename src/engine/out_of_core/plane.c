#include "engine/out_of_core/plane.h"

#include <errno.h>

_Static_assert((int)FOUR_STEP_PACK_BYTES == (int)PAGE_BYTES, "a pack fills a page");

/* Transfers are short enough to be hashed while they are in the cache. Direct I/O bypasses that,
 * and gains from longer ones. */
enum { CACHED_PIECE_BYTES = 256 << 10, DIRECT_PIECE_BYTES = 8 << 20 };

struct plane_format plane_format_of(struct store *store, const struct four_step_table *table,
                                    const struct four_step_call *call) {
    return (struct plane_format){store, call,
                                 table->pack && !store->setup.pool_bytes ? table : NULL};
}

static uint64_t page_elements(const struct plane_format *format) {
    return format->packer ? format->packer->pack_elements
                          : PAGE_BYTES / format->call->layout->element_bytes;
}

uint64_t plane_segment_bytes(const struct plane_format *format, uint64_t width) {
    return ceil_div(width, page_elements(format)) * PAGE_BYTES;
}

/* The segments of a row before a column, which is the edge of a panel. */
static uint64_t bytes_before(const struct plane_format *format, uint64_t column) {
    uint64_t width = format->call->layout->width;
    return column / width * plane_segment_bytes(format, width) +
           plane_segment_bytes(format, column % width);
}

uint64_t plane_bytes(const struct plane_format *format) {
    const struct four_step_layout *layout = format->call->layout;
    return layout->rows * bytes_before(format, layout->columns);
}

static void move_bytes(struct store *store, struct io_channel *channel, struct plane *plane,
                       void *memory, uint64_t offset, uint64_t bytes, bool writing) {
    pages_transfer(channel, plane->blob, memory, offset, bytes, writing);
    uint64_t parts[] = {store->hash(memory, bytes), offset};
    __atomic_fetch_add(writing ? &plane->written : &plane->read, digest(parts, sizeof parts),
                       __ATOMIC_RELAXED);
}

/* Packed elements pass through the channel's buffer, and others move straight from their own. */
static void move_piece(const struct plane_format *format, struct io_channel *channel,
                       struct plane *plane, void *elements, uint64_t count, uint64_t offset,
                       bool writing) {
    const struct four_step_table *packer = format->packer;
    if (packer && writing)
        packer->pack(format->call, channel->buffer, elements, count, plane->prime);
    move_bytes(format->store, channel, plane, packer ? channel->buffer : elements, offset,
               plane_segment_bytes(format, count), writing);
    if (packer && !writing)
        packer->unpack(format->call, elements, channel->buffer, count);
}

void plane_move(const struct plane_format *format, struct io_channel *channel, struct plane *plane,
                void *elements, uint64_t row, struct four_step_panel panel, bool writing) {
    const struct four_step_layout *layout = format->call->layout;
    uint64_t piece_bytes = format->store->setup.direct ? DIRECT_PIECE_BYTES : CACHED_PIECE_BYTES;
    if (format->packer)
        piece_bytes = word_min(piece_bytes, channel->bytes);
    uint64_t most = piece_bytes / PAGE_BYTES * page_elements(format);
    uint64_t offset =
        row * bytes_before(format, layout->columns) + bytes_before(format, panel.column);
    for (uint64_t done = 0; done < panel.width && !channel->error; done += most)
        move_piece(format, channel, plane, (char *)elements + done * layout->element_bytes,
                   word_min(most, panel.width - done), offset + plane_segment_bytes(format, done),
                   writing);
}

milu_status plane_end_pass(struct store *store, struct plane *plane) {
    if (plane->read && plane->read != plane->expected)
        return store_check(store, EBADMSG, "read", store_name(plane->blob->id).text);
    if (plane->written)
        plane->expected = plane->written;
    plane->written = plane->read = 0;
    return MILU_OK;
}
