/* Where the bytes of a result go. */
#ifndef MILU_MUL_CPU_FFT_OUTPUT_H
#define MILU_MUL_CPU_FFT_OUTPUT_H

#include "base/word.h"

/* Bytes before `first` go to `below`, and those from there to `last` go to `window`. The rest are
 * dropped. */
struct fft_output {
    unsigned char *below, *window;
    uint64_t first, last;
};

/* Of a byte before `last`. */
static inline unsigned char *output_address(const struct fft_output *output, uint64_t at) {
    return at < output->first ? output->below + at : output->window + (at - output->first);
}

/* How many bytes from that one on lie side by side. */
static inline uint64_t output_room(const struct fft_output *output, uint64_t at) {
    return (at < output->first ? output->first : output->last) - at;
}

#endif
