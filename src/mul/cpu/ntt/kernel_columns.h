/* Transforms of the columns of a panel. Rows leave for memory, or arrive from it, a block at a
 * time and while they are in the first-level cache. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_COLUMNS_H
#define MILU_MUL_CPU_NTT_KERNEL_COLUMNS_H

#include <string.h>

struct panel {
    vec *data;
    uint64_t column, width;
    struct tree tree;
    struct ntt_plane plane; /* where the transformed rows live */
};

VEC_INLINE void transpose_square(double *to, uint64_t to_stride, const double *from,
                                 uint64_t from_stride) {
    vec square[VEC_LANES];
#pragma GCC unroll 8
    for (uint64_t i = 0; i < VEC_LANES; i++)
        square[i] = vec_load(from + i * from_stride);
    vec_transpose(square);
#pragma GCC unroll 8
    for (uint64_t i = 0; i < VEC_LANES; i++)
        vec_store(to + i * to_stride, square[i]);
}

static void make_band(double *band, const double *rows, uint64_t stride, uint64_t columns) {
    for (uint64_t c = 0; c < columns; c += VEC_LANES)
        transpose_square(band + c * VEC_LANES, VEC_LANES, rows + c, stride);
}

/* Where a row of the panel starts. In a banded plane it is the first row of a band. */
VEC_INLINE double *plane_at(struct ntt_plane plane, uint64_t row, uint64_t column) {
    return plane.banded ? plane.data + row / VEC_LANES * plane.stride + column * VEC_LANES
                        : plane.data + row * plane.stride + column;
}

/* A plain plane's rows lie too far apart for the CPU to foresee, so a later one is asked for. */
enum { PREFETCH_ROWS = 4 };

VEC_INLINE void copy_stretch(double *to, const double *from, const double *later, uint64_t width) {
    for (uint64_t c = 0; c < width; c += VEC_LANES) {
        __builtin_prefetch(later + c);
        vec_store(to + c, vec_load(from + c));
    }
}

static void panel_store(const struct panel *panel, struct ntt_plane to, uint64_t first,
                        uint64_t rows) {
    uint64_t width = panel->width;
    for (uint64_t row = first; row < first + rows; row += to.banded ? VEC_LANES : 1) {
        const double *from = (const double *)panel->data + row * width;
        if (to.banded)
            make_band(plane_at(to, row, panel->column), from, width, width);
        else
            copy_stretch(plane_at(to, row, panel->column), from,
                         plane_at(to, row + PREFETCH_ROWS, panel->column), width);
    }
}

static void panel_load(const struct panel *panel, struct ntt_plane from, uint64_t first,
                       uint64_t rows) {
    uint64_t width = panel->width;
    for (uint64_t row = first; row < first + rows; row += from.banded ? VEC_LANES : 1) {
        double *to = (double *)panel->data + row * width;
        const double *source = plane_at(from, row, panel->column);
        if (!from.banded)
            copy_stretch(to, source, source + PREFETCH_ROWS * from.stride, width);
        else
            for (uint64_t c = 0; c < width; c += VEC_LANES)
                transpose_square(to + c, width, source + c * VEC_LANES, VEC_LANES);
    }
}

/* Only the first 2^filled rows of the node are given, and the rest stand for zeros. Splitting a
 * node whose upper half is zero is a copy. */
static void panel_forward(const struct panel *panel, struct node node, uint64_t row,
                          unsigned filled) {
    vec *x = panel->data + row * node.degree;
    if (filled < node.levels) {
        memcpy(x + node_size(node) / 2, x, (node.degree << filled) * sizeof(vec));
        for (uint64_t i = 0; i < 2; i++)
            panel_forward(panel, node_child(node, 1, i), row + (i << (node.levels - 1)), filled);
    } else if (node_size(node) * sizeof(vec) <= BLOCK_BYTES) {
        forward_block(x, &panel->tree, node);
        panel_store(panel, panel->plane, row, UINT64_C(1) << node.levels);
    } else {
        unsigned step = node_step(node);
        forward_step(x, &panel->tree, node);
        for (uint64_t i = 0; i >> step == 0; i++)
            panel_forward(panel, node_child(node, step, i), row + (i << (node.levels - step)),
                          filled);
    }
}

static void panel_inverse(const struct panel *panel, struct node node, uint64_t row) {
    vec *x = panel->data + row * node.degree;
    if (node_size(node) * sizeof(vec) <= BLOCK_BYTES) {
        panel_load(panel, panel->plane, row, UINT64_C(1) << node.levels);
        inverse_block(x, &panel->tree, node);
        return;
    }
    unsigned step = node_step(node);
    for (uint64_t i = 0; i >> step == 0; i++)
        panel_inverse(panel, node_child(node, step, i), row + (i << (node.levels - step)));
    inverse_step(x, &panel->tree, node);
}

static struct node panel_top(const struct ntt_layout *layout) {
    return (struct node){1, layout->width / VEC_LANES, layout->column_levels};
}

static struct panel panel_of(const struct ntt_transform *transform, struct ntt_plane plane,
                             uint64_t column, double *data) {
    struct tree tree = {(double)transform->prime->value, transform->twiddles, false};
    return (struct panel){(vec *)data, column, transform->layout->width, tree, plane};
}

static void columns_split_forward(const struct ntt_transform *transform, struct ntt_plane to,
                                  struct ntt_number from, uint64_t column, double *scratch) {
    const struct ntt_layout *layout = transform->layout;
    struct panel panel = panel_of(transform, to, column, scratch);
    unsigned filled = COLUMN_LEVELS_MIN;
    while (filled < layout->column_levels &&
           layout_row_limbs(layout) << filled < from.shift + from.count)
        filled++;
    split_panel(panel.data, transform, from, column, UINT64_C(1) << filled);
    panel_forward(&panel, panel_top(layout), 0, filled);
}

static void columns_forward(const struct ntt_transform *transform, struct ntt_plane to,
                            struct ntt_plane from, uint64_t column, double *scratch) {
    const struct ntt_layout *layout = transform->layout;
    struct panel panel = panel_of(transform, to, column, scratch);
    panel_load(&panel, from, 0, layout_rows(layout));
    panel_forward(&panel, panel_top(layout), 0, layout->column_levels);
}

static void columns_inverse(const struct ntt_transform *transform, struct ntt_plane to,
                            struct ntt_plane from, uint64_t column, double *scratch) {
    const struct ntt_layout *layout = transform->layout;
    struct panel panel = panel_of(transform, from, column, scratch);
    panel.tree.twiddles += layout_rows(layout);
    panel_inverse(&panel, panel_top(layout), 0);
    panel_store(&panel, to, 0, layout_rows(layout));
}

/* Column twiddles in heap order. Level l is w[node * 2^l] times w[0], w[1] and so on. */
static void column_twiddles(double *twiddles, const double *root,
                            const struct ntt_transform *transform) {
    struct modulus modulus = modulus_of((double)transform->prime->value);
    for (unsigned level = 0; level < transform->layout->column_levels; level++) {
        double *row = twiddles + (UINT64_C(1) << level);
        vec first = vec_broadcast(1);
        for (unsigned bit = 0; transform->node >> bit; bit++)
            if (transform->node >> bit & 1)
                first = twiddle_multiply(first, vec_broadcast(root[bit + level]), modulus);
        row[0] = first[0];
        for (unsigned bit = 0; bit < level; bit++) {
            vec factor = vec_broadcast(root[bit]);
            uint64_t known = UINT64_C(1) << bit;
            for (uint64_t i = 0; i < known; i++)
                row[known + i] = twiddle_multiply(vec_broadcast(row[i]), factor, modulus)[0];
        }
    }
}

static void columns_prepare(const struct ntt_transform *transform) {
    column_twiddles(transform->twiddles, transform->prime->root, transform);
    column_twiddles(transform->twiddles + layout_rows(transform->layout),
                    transform->prime->inverse_root, transform);
}

#endif
