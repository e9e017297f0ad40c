#include "mul/gpu/bus.h"

#include "base/linear.h"
#include "base/word.h"

/* The driver would fault the pages in on one thread, which takes ten times as long as pinning. */
void bus_pin(struct bus *bus, void *memory, uint64_t bytes) {
    for (uint64_t done = 0; done < bytes && bus->pin_bytes && bus->pinned_count < BUS_PINNED_MAX;
         done += bus->pin_bytes) {
        struct pinned_range range = {(char *)memory + done, word_min(bus->pin_bytes, bytes - done)};
        linear_touch(bus->context, range.start, range.bytes);
        if (context_cancelled(bus->context) ||
            !bus->table->pin(bus->queue, range.start, range.bytes))
            return;
        bus->pinned[bus->pinned_count++] = range;
    }
}

void bus_close(struct bus *bus) {
    while (bus->pinned_count)
        bus->table->unpin(bus->queue, bus->pinned[--bus->pinned_count].start);
}

/* From there to the end of its pinned range; 0 if it lies in none. */
static uint64_t pinned_bytes_at(const struct bus *bus, const void *memory) {
    for (unsigned i = 0; i < bus->pinned_count; i++) {
        uintptr_t offset = (uintptr_t)memory - (uintptr_t)bus->pinned[i].start;
        if (offset < bus->pinned[i].bytes)
            return bus->pinned[i].bytes - offset;
    }
    return 0;
}

static char *slot_memory(const struct bus *bus, unsigned slot) {
    return bus->queue->slots + slot * bus->slot_bytes;
}

static milu_status free_slot(struct bus *bus, unsigned slot) {
    struct transfer staged = bus->staged[slot];
    if (!staged.bytes)
        return MILU_OK;
    bus->staged[slot].bytes = 0;
    TRY(bus->table->transferred(bus->queue, slot));
    if (staged.direction == BUS_TO_HOST)
        linear_copy(bus->context, staged.host, slot_memory(bus, slot), staged.bytes,
                    bus->context->threads);
    return MILU_OK;
}

/* For a transfer that fits a slot. */
static milu_status stage(struct bus *bus, struct transfer transfer) {
    unsigned slot = bus->next_slot;
    bus->next_slot = (slot + 1) % QUEUE_SLOTS;
    TRY(free_slot(bus, slot));
    if (transfer.direction == BUS_TO_CARD)
        linear_copy(bus->context, slot_memory(bus, slot), transfer.host, transfer.bytes,
                    bus->context->threads);
    bus->staged[slot] = transfer;
    transfer.host = slot_memory(bus, slot);
    return bus->table->transfer(bus->queue, transfer, slot);
}

milu_status bus_transfer(struct bus *bus, struct transfer transfer) {
    for (uint64_t done = 0; done < transfer.bytes;) {
        struct transfer piece = {transfer.direction, (char *)transfer.card + done,
                                 (char *)transfer.host + done, 0};
        uint64_t pinned = pinned_bytes_at(bus, piece.host);
        piece.bytes = word_min(pinned ? pinned : bus->slot_bytes, transfer.bytes - done);
        TRY(pinned ? bus->table->transfer(bus->queue, piece, QUEUE_SLOTS + piece.direction)
                   : stage(bus, piece));
        done += piece.bytes;
    }
    return MILU_OK;
}

milu_status bus_wait(struct bus *bus) {
    for (unsigned i = 0; i < QUEUE_SLOTS; i++)
        TRY(free_slot(bus, (bus->next_slot + i) % QUEUE_SLOTS));
    for (unsigned signal = QUEUE_SLOTS; signal < QUEUE_SIGNALS && bus->pinned_count; signal++)
        TRY(bus->table->transferred(bus->queue, signal));
    return MILU_OK;
}
