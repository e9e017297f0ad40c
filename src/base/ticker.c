#include "base/ticker.h"

static void *keep_ticking(void *self) {
    struct ticker *ticker = self;
    for (bool stopping = false; !stopping;) {
        ticker->tick(ticker->self);
        mutex_lock(&ticker->lock);
        if (!ticker->stopping)
            condition_wait_for(&ticker->wake, &ticker->lock, ticker->seconds);
        stopping = ticker->stopping;
        mutex_unlock(&ticker->lock);
    }
    return NULL;
}

milu_status ticker_start(struct context *context, struct ticker *ticker) {
    TRY(thread_start(context, &ticker->thread, ticker->stack, keep_ticking, ticker));
    ticker->started = true;
    return MILU_OK;
}

void ticker_stop(struct ticker *ticker) {
    if (!ticker->started)
        return;
    mutex_lock(&ticker->lock);
    ticker->stopping = true;
    mutex_unlock(&ticker->lock);
    condition_wake(&ticker->wake);
    thread_join(&ticker->thread);
}
