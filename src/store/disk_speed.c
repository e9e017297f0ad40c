#include "store/disk_speed.h"

#include <math.h>

#include "base/os/clock.h"
#include "store/pages.h"
#include "store/scratch.h"
#include "store/trial_folders.h"

#define FILE_BYTES_MAX (UINT64_C(2) << 30)
enum { TRANSFER_BYTES_MAX = 4 << 20, SIDE_MIN = 4 };

/* A square matrix of transfers. */
struct matrix {
    struct store *store;
    struct blob *blob;
    uint64_t side;
};

static void move(const struct matrix *matrix, struct io_channel *channel, uint64_t row,
                 uint64_t column, bool writing) {
    uint64_t offset = (row * matrix->side + column) * channel->bytes;
    for (uint64_t at = 0; writing && at < channel->bytes; at += PAGE_BYTES) /* no two pages alike */
        channel->buffer[at / sizeof *channel->buffer] = offset + at;
    if (!channel->error)
        pages_transfer(channel, matrix->blob, channel->buffer, offset, channel->bytes, writing);
}

static void write_column(void *self, struct io_channel *channel, uint64_t column, uint64_t row) {
    move(self, channel, row, column, true);
}

static void read_row(void *self, struct io_channel *channel, uint64_t row, uint64_t column) {
    move(self, channel, row, column, false);
}

static void move_nothing(void *self, struct io_channel *channel, uint64_t step, uint64_t item) {
    (void)self, (void)channel, (void)step, (void)item;
}

static milu_status compute_nothing(void *self, uint64_t step) {
    (void)self, (void)step;
    return MILU_OK;
}

static milu_status time_pass(struct matrix *matrix, double *seconds, bool writing) {
    double started = clock_seconds();
    TRY(io_pool_run(&matrix->store->io_pool,
                    &(struct pipeline){matrix->side, matrix->side,
                                       writing ? move_nothing : read_row, compute_nothing,
                                       writing ? write_column : move_nothing, matrix}));
    TRY(store_poll(matrix->store));
    if (writing)
        TRY(blob_sync(matrix->store, matrix->blob));
    *seconds = clock_seconds() - started;
    return MILU_OK;
}

/* The engine writes over the same files again and again, which costs a file system less than the
 * first time. So the first pass is not counted. */
static milu_status time_passes(struct matrix *matrix, struct disk_speed *speed) {
    double first, write, read;
    TRY(time_pass(matrix, &first, true));
    TRY(time_pass(matrix, &write, true));
    TRY(time_pass(matrix, &read, false));
    speed->write = (double)speed->file_bytes / write;
    speed->read = (double)speed->file_bytes / read;
    return MILU_OK;
}

/* Some file systems compress, and the limbs of a number cannot be compressed. */
static void fill_with_noise(struct io_pool *io_pool) {
    for (struct io_channel *channel = io_pool->channels; channel < io_pool->channels + IO_CHANNELS;
         channel++)
        for (uint64_t i = 0; i < channel->bytes / sizeof *channel->buffer; i++)
            channel->buffer[i] = digest(&i, sizeof i);
}

/* On ever larger files, since nothing is known of the disk until the first has been timed. */
static milu_status measure_growing(struct store *store, struct disk_speed *speed,
                                   uint64_t bytes_max, double deadline) {
    uint64_t transfer = speed->transfer_bytes;
    fill_with_noise(&store->io_pool);
    for (uint64_t side = SIDE_MIN;;) {
        struct matrix matrix = {.store = store, .side = side};
        double started = clock_seconds();
        speed->file_bytes = side * side * transfer;
        TRY(blob_create(store, &matrix.blob, speed->file_bytes / PAGE_BYTES * PAGE_LIMBS,
                        BLOB_IN_FILE));
        milu_status status = time_passes(&matrix, speed);
        blob_release(store, matrix.blob);
        TRY(status);
        double now = clock_seconds();
        double growth = fmin(fmin(16, 0.7 * (deadline - now) / (now - started)),
                             (double)bytes_max / (double)speed->file_bytes);
        if (growth < 2)
            return MILU_OK;
        side = (uint64_t)((double)side * sqrt(growth));
    }
}

static milu_status measure_in(struct context *context, struct disk_speed *speed,
                              const struct folders *folders, const uint64_t *shares,
                              double deadline) {
    uint64_t bytes_max = word_min(FILE_BYTES_MAX, file_system_size_limit() / 2);
    for (unsigned i = 0; i < folders->count; i++) {
        struct file_system disk = {0};
        file_system_of_path(&disk, folders->paths[i]);
        bytes_max = word_min(bytes_max, disk.free_bytes / 8);
    }
    struct store *store;
    TRY(store_open(&store,
                   &(struct store_setup){.context = context,
                                         .folders = *folders,
                                         .striping = shares ? striping_for(shares, folders->count,
                                                                           speed->transfer_bytes)
                                                            : striping_none,
                                         .transfer_bytes = speed->transfer_bytes,
                                         .direct = speed->is_direct}));
    milu_status status = scratch_claim(store, "disk speed");
    if (status == MILU_OK)
        status = measure_growing(store, speed, bytes_max, deadline);
    scratch_leave(store);
    store_close(store);
    return status;
}

static bool allows_direct(const struct folders *folders) {
    bool allowed = true;
    for (unsigned i = 0; i < folders->count && allowed; i++) {
        struct path path = path_format("%s/direct", folders->paths[i]);
        int file;
        allowed =
            file_open(&file, FOLDER_WORKING, path.text, FILE_WRITE | FILE_NEW | FILE_DIRECT) == 0;
        file_close(file);
        path_remove(FOLDER_WORKING, path.text);
    }
    return allowed;
}

milu_status disk_speed_measure(struct context *context, struct disk_speed *speed,
                               const struct folders *folders, const uint64_t *shares,
                               uint64_t transfer_bytes, double seconds) {
    double deadline = clock_seconds() + seconds;
    struct trial_folders trial;
    milu_status status = trial_folders_make(context, &trial, folders);
    *speed = (struct disk_speed){
        .transfer_bytes =
            word_round_up(word_min(word_max(transfer_bytes, 1), TRANSFER_BYTES_MAX), PAGE_BYTES),
        .is_direct = status == MILU_OK && allows_direct(&trial.folders)};
    if (status == MILU_OK)
        status = measure_in(context, speed, &trial.folders, shares, deadline);
    trial_folders_remove(&trial);
    return status;
}
