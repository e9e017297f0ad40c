#include "store/io_pool.h"

#include "base/thread.h"
#include "base/word.h"
#include "store/host.h"

enum { STACK_TOUCHED_BYTES = 32 << 10 };

/* Even a serial run has two movers, so that a read and a write can be under way at once. */
static int lanes_for(const struct context *context) {
    return (int)word_min(LANES, 1 + word_max(2, (uint64_t)context->threads));
}

uint64_t movers_bytes(const struct context *context, uint64_t lane_bytes) {
    return (uint64_t)lanes_for(context) * (lane_bytes + STACK_TOUCHED_BYTES);
}

/* Takes items until none is left. The lock is held on entry and on return. */
static void serve(struct movers *movers, struct lane *lane) {
    while (movers->next < movers->items) {
        const struct pipeline *pipeline = movers->pipeline;
        uint64_t turn = movers->turn;
        uint64_t item = movers->next++;
        pthread_mutex_unlock(&movers->lock);
        if (turn >= 2 && !context_cancelled(movers->context))
            pipeline->flush(pipeline->self, lane, turn - 2, item);
        if (turn < pipeline->steps && !context_cancelled(movers->context))
            pipeline->fetch(pipeline->self, lane, turn, item);
        pthread_mutex_lock(&movers->lock);
        if (--movers->unfinished == 0)
            pthread_cond_signal(&movers->idle);
    }
}

static void *work(void *self) {
    struct mover *mover = self;
    struct movers *movers = mover->movers;
    pthread_mutex_lock(&movers->lock);
    for (serve(movers, mover->lane); !movers->stopping; serve(movers, mover->lane))
        pthread_cond_wait(&movers->wake, &movers->lock);
    pthread_mutex_unlock(&movers->lock);
    return NULL;
}

milu_status movers_start(struct movers *movers, struct context *context, uint64_t lane_bytes) {
    *movers = (struct movers){.context = context,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .patching = PTHREAD_MUTEX_INITIALIZER,
                              .wake = PTHREAD_COND_INITIALIZER,
                              .idle = PTHREAD_COND_INITIALIZER};
    for (struct lane *lane = movers->lanes; lane < movers->lanes + lanes_for(context); lane++) {
        TRY(host_map(context, (void **)&lane->buffer, lane_bytes));
        lane->bytes = lane_bytes;
    }
    /* The caller serves too, so the transfers get done however few of these start. */
    for (; movers->started < lanes_for(context) - 1; movers->started++) {
        struct mover *mover = &movers->threads[movers->started];
        *mover = (struct mover){.movers = movers, .lane = &movers->lanes[1 + movers->started]};
        if (thread_try_start(&mover->thread, THREAD_STACK_SMALL, work, mover) != 0)
            break;
    }
    return MILU_OK;
}

void movers_stop(struct movers *movers) {
    if (!movers->context)
        return;
    pthread_mutex_lock(&movers->lock);
    movers->stopping = true;
    pthread_cond_broadcast(&movers->wake);
    pthread_mutex_unlock(&movers->lock);
    for (int i = 0; i < movers->started; i++)
        pthread_join(movers->threads[i].thread, NULL);
    for (int i = 0; i < LANES; i++)
        host_unmap(movers->lanes[i].buffer, movers->lanes[i].bytes);
}

static bool healthy(const struct movers *movers) {
    for (int i = 0; i < LANES; i++)
        if (movers->lanes[i].error)
            return false;
    return !context_cancelled(movers->context);
}

milu_status movers_run(struct movers *movers, const struct pipeline *pipeline) {
    milu_status status = MILU_OK;
    for (uint64_t turn = 0; turn < pipeline->steps + 2 && status == MILU_OK && healthy(movers);
         turn++) {
        pthread_mutex_lock(&movers->lock);
        movers->pipeline = pipeline;
        movers->turn = turn;
        movers->next = 0;
        movers->unfinished = movers->items = pipeline->items;
        pthread_mutex_unlock(&movers->lock);
        pthread_cond_broadcast(&movers->wake);

        if (turn >= 1 && turn <= pipeline->steps)
            status = pipeline->compute(pipeline->self, turn - 1);

        pthread_mutex_lock(&movers->lock);
        serve(movers, &movers->lanes[0]);
        while (movers->unfinished)
            pthread_cond_wait(&movers->idle, &movers->lock);
        pthread_mutex_unlock(&movers->lock);
    }
    return status;
}
