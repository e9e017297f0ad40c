#include "apps/accelerator/card.h"

#include "apps/accelerator/settings.h"
#include "base/os/fork.h"
#include "base/os/library.h"

#define LIBRARY "libmilu.so.0"

static struct {
    struct fork_mark tried;
    milu_context *context; /* NULL if the card cannot be used */
    __typeof__(milu_mul) *mul;
    __typeof__(milu_destroy) *destroy;
    __typeof__(milu_message) *message;
} card;

static milu_context *open_context(int threads) {
    struct library_image own;
    library_image_at(&own, &card);
    struct path path = path_format("%s/" LIBRARY, path_folder(own.path.text).text);
    void *library = library_open(path.text);
    __typeof__(milu_create) *create = library_function(library, "milu_create");
    __typeof__(milu_set) *set = library_function(library, "milu_set");
    card.mul = library_function(library, "milu_mul");
    card.destroy = library_function(library, "milu_destroy");
    card.message = library_function(library, "milu_message");
    milu_context *context = create ? create() : NULL;
    if (!context) {
        tally_note("the card was not used: cannot load %.900s", path.text);
        return NULL;
    }
    if (set(context, "device", settings.device) == MILU_OK &&
        set(context, "threads", path_format("%d", threads).text) == MILU_OK)
        return context;
    tally_note("the card was not used: %s", card.message(context));
    card.destroy(context);
    return NULL;
}

/* CUDA does not survive a fork, so a child leaves its parent's context alone. */
bool card_multiply(const struct product *product, int threads) {
    if (settings.options.device.choice.kind != DEVICE_GPU ||
        product->a_limbs + product->b_limbs < settings.card_limbs_min ||
        fork_mark_is_inherited(&card.tried))
        return false;
    if (!card.tried.generation) {
        fork_mark_set(&card.tried);
        card.context = open_context(threads);
    }
    if (!card.context)
        return false;
    milu_status status = card.mul(card.context, product->result, product->a, product->a_limbs,
                                  product->b, product->b_limbs);
    if (status == MILU_OK) {
        settings.tally->on_card++;
        return true;
    }
    tally_note("a product left the card for the CPU: %s", card.message(card.context));
    if (status == MILU_DEVICE || status == MILU_WRONG) {
        card.destroy(card.context);
        card.context = NULL;
    }
    return false;
}
