/* libmilu: checked digits of pi and other constants, and the arithmetic of huge integers.
 *
 * Every call that can fail returns a status, and leaves one line about it in milu_message. The
 * library never prints or exits, and installs no signal handler.
 *
 * A context holds options and cached tables. It serves one call at a time, from any thread.
 * Contexts share nothing, so each thread or card can have its own.
 *
 * Position 1 is the first digit after the point. Digits are truncated, and hex is lower case. */
#ifndef MILU_H
#define MILU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define MILU_API
#else
#define MILU_API __attribute__((visibility("default")))
#endif

typedef enum milu_status {
    MILU_OK = 0,
    MILU_WRONG = 1,     /* a check failed, or data does not match */
    MILU_INVALID = 2,   /* an argument, or a file's content, cannot be understood */
    MILU_NO_MEMORY = 3, /* memory or disk space is short */
    MILU_IO = 4,        /* reading or writing failed */
    MILU_DEVICE = 5,    /* a device is missing or failed */
    MILU_CANCELLED = 6, /* the caller asked to stop */
    MILU_CLOSED = 7     /* the reader of the output went away */
} milu_status;

/* Such as "0.1.0". */
MILU_API const char *milu_version(void);

/* A few fixed words for any status, such as "out of memory". */
MILU_API const char *milu_status_text(milu_status status);

/* ---- Contexts ---- */

typedef struct milu_context milu_context;

/* A context with the default options, or NULL when memory is short. */
MILU_API milu_context *milu_create(void);

/* Takes NULL. */
MILU_API void milu_destroy(milu_context *context);

/* Sets an option, with the name and the values of the command line's flag:
 *
 *     device      auto, cpu, gpu, gpu:1, gpu:0,1 or opencl[:I]
 *     threads     4                    isa         auto, portable, avx2, avx512 or neon
 *     memory      6GB                  gpu-memory  512MiB
 *     grid        1024                 block       256
 *     base        10 or 16             scratch     a folder for spilling and checkpoints
 *     seed        7                    formula     first or second
 *     constant    pi, e, phi, sqrtK, logK, zeta3, catalan, lemniscate or gamma; K is 2 to 10^9
 *     inject-fault  block, series, divide, convert or write
 *
 * Setting a name again replaces its value. To stripe over several drives, set "add-scratch" once
 * for each further folder, up to 16 in all; setting "scratch" forgets those.
 *
 * The value is copied; NULL restores the default. After a failure the options are as they were. */
MILU_API milu_status milu_set(milu_context *context, const char *name, const char *value);

/* Why the latest failed call failed, and what to do. Valid until the next call on the context. */
MILU_API const char *milu_message(const milu_context *context);

/* A fact about the latest digits, position or estimate, as text, or NULL if there is none of that
 * name. All give "device". Digits add "constant", "formula", "faults", "resumed" and "hash61"; an
 * estimate adds "sum". Valid until the next call that computes. */
MILU_API const char *milu_fact(const milu_context *context, const char *name);

/* ---- Progress and cancellation ---- */

/* Runs on the thread that made the call. `done` is the share of the whole job, 0 to 1. Of the calls
 * on this context, it may make only milu_cancel. It must return, and not leave by longjmp or an
 * exception, because the context's other threads go on working meanwhile. */
typedef void milu_progress(void *user, const char *phase, double done);

/* NULL ends the reports. */
MILU_API void milu_on_progress(milu_context *context, milu_progress *progress, void *user);

/* Makes the running call, and every later one until milu_resume, return MILU_CANCELLED. Safe from
 * any thread and from a signal handler. */
MILU_API void milu_cancel(milu_context *context);
MILU_API void milu_resume(milu_context *context);

/* ---- Digits ---- */

/* Each of the next three makes the integer part of the constant, a point and `count` digits, 1 or
 * more, and checks them. For pi that starts "3.". A second formula that the constant lacks is
 * MILU_INVALID. */

/* `text` has room for `size` bytes. count + 3 is enough for an integer part of one digit, such as
 * pi's, and count + MILU_DIGITS_EXTRA for any. Too few is MILU_INVALID, before any work. The text
 * gets a NUL at the end, and is the empty string after a failure. */
#define MILU_DIGITS_EXTRA 32
MILU_API milu_status milu_digits(milu_context *context, char *text, size_t size, uint64_t count);

/* The file appears only when it is whole, and has no final newline. */
MILU_API milu_status milu_digits_to_file(milu_context *context, const char *path, uint64_t count);

/* Takes the next piece of text, which has no NUL, on the thread that made the call. Any result
 * other than 0 ends that call with MILU_CLOSED. */
typedef int milu_writer(void *user, const char *text, size_t length);

/* The last piece comes only when every check has passed: trust none unless this returns MILU_OK. */
MILU_API milu_status milu_digits_to_callback(milu_context *context, milu_writer *writer, void *user,
                                             uint64_t count);

/* `count` hex digits, 1 to MILU_AT_MAX, from `position`, without computing those before it. `hex`
 * has room for `size` bytes, at least count + 1. */
#define MILU_AT_MAX 256
MILU_API milu_status milu_at(milu_context *context, char *hex, size_t size, uint64_t position,
                             uint64_t count);

/* Pi by "leibniz", "midpoint", "trapezoid", "montecarlo" or "halton". The value has the same bits
 * on every device and with any number of threads. */
MILU_API milu_status milu_estimate(milu_context *context, double *value, const char *method,
                                   uint64_t terms);

/* ---- Huge integers ---- */

/* A natural number is an array of 64-bit limbs with the least significant first, as in GMP's mpn
 * functions. It may have leading zeros, or no limbs at all. A result fills all of its array, with
 * zeros above its value, and overlaps no operand and no other result.
 *
 * Short operands go to GMP. Any other result is checked by residues and made again if that fails.
 * MILU_WRONG means that it failed twice. After any failure the results hold nothing of use.
 *
 * These calls run on a card only if the device option names one. The context keeps tables and
 * workspace for the next of them; any milu_set frees those. */

/* product = a * b, in a_limbs + b_limbs limbs. Either operand may be the longer. Passing the same
 * operand twice squares it faster. */
MILU_API milu_status milu_mul(milu_context *context, uint64_t *product, const uint64_t *a,
                              size_t a_limbs, const uint64_t *b, size_t b_limbs);

/* a = quotient * d + remainder, with remainder < d. A divisor of zero is MILU_INVALID.
 *
 * `remainder` has d_limbs limbs. The quotient needs a_limbs - d_limbs + 1, if leading zeros are
 * not counted, and none if that is negative. A quotient_limbs of a_limbs is always enough. */
MILU_API milu_status milu_divrem(milu_context *context, uint64_t *quotient, size_t quotient_limbs,
                                 uint64_t *remainder, const uint64_t *a, size_t a_limbs,
                                 const uint64_t *d, size_t d_limbs);

/* a = root^2 + remainder, with remainder <= 2 root. `root` has (a_limbs + 1) / 2 limbs, and
 * `remainder` has a_limbs. */
MILU_API milu_status milu_sqrtrem(milu_context *context, uint64_t *root, uint64_t *remainder,
                                  const uint64_t *a, size_t a_limbs);

/* Writes a in base 10 or 16, in lower case, without leading zeros, and with a NUL at the end. Sets
 * *length, unless that is NULL, to the number of digits.
 *
 * `text` has room for `size` bytes, and milu_text_size(a_limbs, base) is always enough. It is the
 * empty string after a failure, unless it overlaps a. */
MILU_API milu_status milu_to_text(milu_context *context, char *text, size_t size, size_t *length,
                                  const uint64_t *a, size_t a_limbs, int base);
MILU_API size_t milu_text_size(size_t limbs, int base);

/* Reads `length` digits, 1 or more, of base 10 or 16 in either case. Any other character is
 * MILU_INVALID, be it a sign, a space or a NUL. An a_limbs of milu_text_limbs(length, base) is
 * always enough. */
MILU_API milu_status milu_from_text(milu_context *context, uint64_t *a, size_t a_limbs,
                                    const char *text, size_t length, int base);
MILU_API size_t milu_text_limbs(size_t length, int base);

/* ---- Devices ---- */

typedef struct milu_device {
    char id[32];           /* a value for the device option: "cpu", "gpu:0", "opencl:0" */
    char name[256];        /* the maker's */
    uint64_t memory_bytes; /* installed */
    uint64_t processors;   /* usable CPUs, multiprocessors or compute units */
} milu_device;

/* Sets *count to the number of devices and describes the first `room` of them: the CPU, then CUDA
 * cards, then OpenCL devices. `devices` may be NULL if `room` is 0. */
MILU_API milu_status milu_devices(milu_context *context, milu_device *devices, size_t room,
                                  size_t *count);

#ifdef __cplusplus
}
#endif

#endif
