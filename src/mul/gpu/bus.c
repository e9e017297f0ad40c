#include "mul/gpu/bus.h"

#include "base/linear.h"
#include "base/tasks.h"
#include "base/word.h"

/* Pages are at least the first size, and a huge page is commonly the second. */
enum { PAGE_BYTES_MIN = 4 << 10, TOUCH_TASK_BYTES = 2 << 20 };

static void touch_pages(const void *work, uint64_t task, void *scratch) {
    (void)scratch;
    const struct pinned_range *range = work;
    uint64_t end = word_min(range->bytes, (task + 1) * TOUCH_TASK_BYTES);
    for (uint64_t at = task * TOUCH_TASK_BYTES; at < end; at += PAGE_BYTES_MIN)
        range->start[at] = 0;
}

/* The driver would fault the pages in on one thread, which takes ten times as long as pinning. */
void bus_pin(struct bus *bus, void *memory, uint64_t bytes) {
    struct pinned_range range = {memory, bytes};
    if (!bytes || bus->pinned_count == BUS_PINNED_MAX)
        return;
    tasks_run(&(struct workers){.context = bus->context, .threads = bus->context->threads},
              ceil_div(bytes, TOUCH_TASK_BYTES), touch_pages, &range);
    if (!context_cancelled(bus->context) && bus->table->pin(bus->queue, memory, bytes))
        bus->pinned[bus->pinned_count++] = range;
}

void bus_close(struct bus *bus) {
    while (bus->pinned_count)
        bus->table->unpin(bus->queue, bus->pinned[--bus->pinned_count].start);
}

static bool is_pinned(const struct bus *bus, const void *memory) {
    for (unsigned i = 0; i < bus->pinned_count; i++)
        if ((uintptr_t)memory - (uintptr_t)bus->pinned[i].start < bus->pinned[i].bytes)
            return true;
    return false;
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
    if (is_pinned(bus, transfer.host))
        return bus->table->transfer(bus->queue, transfer, QUEUE_SLOTS + transfer.direction);
    for (uint64_t done = 0; done < transfer.bytes; done += bus->slot_bytes)
        TRY(stage(bus, (struct transfer){transfer.direction, (char *)transfer.card + done,
                                         (char *)transfer.host + done,
                                         word_min(bus->slot_bytes, transfer.bytes - done)}));
    return MILU_OK;
}

milu_status bus_wait(struct bus *bus) {
    for (unsigned i = 0; i < QUEUE_SLOTS; i++)
        TRY(free_slot(bus, (bus->next_slot + i) % QUEUE_SLOTS));
    for (unsigned signal = QUEUE_SLOTS; signal < QUEUE_SIGNALS && bus->pinned_count; signal++)
        TRY(bus->table->transferred(bus->queue, signal));
    return MILU_OK;
}
