/* What has gone to the files of the scratch folders, and come from them. */
#ifndef MILU_STORE_TRAFFIC_H
#define MILU_STORE_TRAFFIC_H

#include <stdbool.h>
#include <stdint.h>

struct traffic {
    uint64_t read, written; /* bytes */
    uint64_t transfers;     /* reads and writes, each of one run of bytes in a file */
};

static inline struct traffic traffic_of(uint64_t bytes, uint64_t transfers, bool writing) {
    return (struct traffic){writing ? 0 : bytes, writing ? bytes : 0, transfers};
}

static inline uint64_t traffic_bytes(struct traffic traffic) {
    return traffic.read + traffic.written;
}

static inline void traffic_add(struct traffic *total, struct traffic more) {
    total->read += more.read;
    total->written += more.written;
    total->transfers += more.transfers;
}

static inline struct traffic traffic_since(struct traffic now, struct traffic before) {
    return (struct traffic){now.read - before.read, now.written - before.written,
                            now.transfers - before.transfers};
}

#endif
