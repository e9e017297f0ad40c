#include "schedule.h"

#include <math.h>
#include <stdlib.h>

#include "base/task_queue.h"
#include "base/thread_pool.h"

struct machine {
    struct sharing_costs costs;
    struct ledger *ledger;
    int started;        /* threads, with the caller */
    double *idle_since; /* for each thread */
};

/* One thread of a region. */
struct worker {
    double arrival, now;
    double busy; /* seconds in tasks */
    struct task_cursor cursor;
    bool done;
};

struct region {
    struct machine *machine;
    const struct step *step;
    int first, threads; /* its leader among the machine's threads, and its workers */
    struct worker *workers;
    struct task_queue queue;
    uint64_t next;                        /* for tasks that come singly */
    double counter_free[TASK_SHARDS_MAX]; /* a counter serves one thread at a time */
};

static double play(struct machine *machine, const struct trace *trace, struct thread_span team,
                   double now);

/* The last account takes whatever has no room for one of its own. */
static struct account *account_for(struct ledger *ledger, const struct step *step) {
    struct account *account = ledger->accounts;
    for (; account < ledger->accounts + ledger->count; account++)
        if (account->function == step->function && account->phase == step->phase)
            return account;
    if (ledger->count == ACCOUNTS_MAX)
        return account - 1;
    ledger->count++;
    *account = (struct account){.function = step->function, .phase = step->phase};
    return account;
}

static int thread_of(const struct region *region, int worker) {
    return region->first + worker * region->step->team_threads;
}

static void spread(struct region *region, struct thread_span span, double now) {
    const struct sharing_costs *costs = &region->machine->costs;
    struct worker *worker = &region->workers[span.first];
    worker->arrival = now;
    for (int i = 0; i < thread_span_branches(span); i++) {
        struct thread_span branch = thread_span_branch(span, i);
        double idle = now - region->machine->idle_since[thread_of(region, branch.first)];
        bool sleeps = idle > THREAD_POOL_POLL_SECONDS;
        now += costs->line + (sleeps ? costs->wake_call : 0);
        spread(region, branch, now + (sleeps ? costs->wake : costs->notice));
    }
    worker->now = now;
    worker->cursor = task_queue_enter(&region->queue, span.first);
}

/* When the first thread of the span has seen the last of it. It takes back the offer of a helper
 * that has not arrived. */
static double gather(struct region *region, struct thread_span span) {
    const struct sharing_costs *costs = &region->machine->costs;
    double now = region->workers[span.first].now;
    for (int i = 0; i < thread_span_branches(span); i++) {
        struct thread_span branch = thread_span_branch(span, i);
        double end = gather(region, branch);
        now += costs->line;
        if (region->workers[branch.first].arrival <= now && end > now)
            now = end + costs->notice;
    }
    region->machine->idle_since[thread_of(region, span.first)] = now;
    return now;
}

/* Taking reads a counter and then adds to it. Finding a shard empty only reads. */
static bool take(struct region *region, struct worker *worker) {
    double line = region->machine->costs.line;
    struct task_cursor *cursor = &worker->cursor;
    bool found;
    if (region->step->singly) {
        *cursor = (struct task_cursor){.first = region->next, .last = region->next + 1};
        found = region->next++ < region->step->tasks;
    } else {
        int emptied = cursor->emptied;
        found = task_queue_take(&region->queue, cursor);
        worker->now += line * (cursor->emptied - emptied);
    }
    if (found) {
        double *free_at = &region->counter_free[cursor->shard];
        worker->now = *free_at = fmax(worker->now, *free_at) + 2 * line;
    }
    return found;
}

static void work(struct region *region, struct worker *worker) {
    const struct step *step = region->step;
    struct thread_span team = {thread_of(region, (int)(worker - region->workers)),
                               step->team_threads};
    double before = worker->now;
    for (uint64_t i = worker->cursor.first; i < worker->cursor.last; i++)
        worker->now = step->task_seconds
                          ? worker->now + step->task_seconds[i]
                          : play(region->machine, &step->task_traces[i], team, worker->now);
    worker->busy += worker->now - before;
}

static struct worker *earliest(const struct region *region) {
    struct worker *found = NULL;
    for (struct worker *each = region->workers; each < region->workers + region->threads; each++)
        if (!each->done && (!found || each->now < found->now))
            found = each;
    return found;
}

/* The tasks of teams have entered their own time already. */
static void enter_region(const struct region *region, int threads, double start, double last_task,
                         double end) {
    const struct step *step = region->step;
    struct account *account = account_for(region->machine->ledger, step);
    double *use = account->thread_seconds;
    account->regions++;
    account->tasks += step->tasks;
    use[USE_FEW_TASKS] += (threads - region->threads * step->team_threads) * (end - start);
    for (int i = 0; i < region->threads; i++) {
        const struct worker *worker = &region->workers[i];
        double waiting = fmax(0, last_task - worker->now);
        use[USE_WORK] += step->task_seconds ? worker->busy : 0;
        use[USE_IMBALANCE] += step->team_threads * waiting;
        use[USE_BARRIERS] += step->team_threads * (end - start - worker->busy - waiting);
    }
}

static double start_helpers(struct machine *machine, int threads, double now) {
    for (; machine->started < threads; machine->started++)
        machine->idle_since[machine->started] = now += machine->costs.start;
    return now;
}

static double play_region(struct machine *machine, const struct step *step, struct thread_span team,
                          double start) {
    int threads = (int)fmin(fmin(step->threads, (double)step->tasks),
                            floor((double)team.count / step->team_threads));
    struct region region = {.machine = machine,
                            .step = step,
                            .first = team.first,
                            .threads = threads,
                            .workers = allocate((size_t)threads, sizeof *region.workers)};
    struct thread_span all = {0, threads};
    task_queue_init(&region.queue, step->tasks, threads);
    spread(&region, all, start_helpers(machine, thread_of(&region, threads), start));
    double last_task = start;
    for (struct worker *worker; (worker = earliest(&region));) {
        worker->done = !take(&region, worker);
        if (!worker->done) {
            work(&region, worker);
            last_task = fmax(last_task, worker->now);
        }
    }
    double end = gather(&region, all);
    enter_region(&region, team.count, start, last_task, end);
    free(region.workers);
    return end;
}

static double play_step(struct machine *machine, const struct step *step, struct thread_span team,
                        double now) {
    double *use = account_for(machine->ledger, step)->thread_seconds;
    use[USE_WORK] += step->serial_seconds;
    use[USE_SERIAL] += (team.count - 1) * step->serial_seconds;
    now += step->serial_seconds;
    return step->tasks ? play_region(machine, step, team, now) : now;
}

static double play(struct machine *machine, const struct trace *trace, struct thread_span team,
                   double now) {
    for (size_t i = 0; i < trace->count; i++)
        now = play_step(machine, &trace->steps[i], team, now);
    return now;
}

void schedule_trace(struct ledger *ledger, const struct trace *trace, int threads,
                    struct sharing_costs costs) {
    *ledger = (struct ledger){0};
    struct machine machine = {costs, ledger, 1, allocate((size_t)threads, sizeof(double))};
    double now = 0;
    for (const struct step *step = trace->steps; step < trace->steps + trace->count; step++) {
        double end = play_step(&machine, step, (struct thread_span){0, threads}, now);
        ledger->seconds[step->phase] += end - now;
        now = end;
    }
    free(machine.idle_since);
}
