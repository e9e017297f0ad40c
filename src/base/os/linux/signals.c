#include "base/os/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static struct context *watched;
static atomic_int caught;
static atomic_bool is_status_requested;

static const int changed[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ, SIGUSR1};
static sigset_t ignored_at_first;

static void handle(int number, void (*handler)(int)) {
    /* Without SA_RESTART, so that a blocked read or write returns. */
    struct sigaction action = {.sa_handler = handler};
    sigaction(number, &action, NULL);
}

/* A signal that lands just before a write blocks would go unnoticed. The alarm interrupts again. */
static void keep_interrupting(int number) {
    (void)number;
    alarm(1);
}

static void stop(int number) {
    atomic_compare_exchange_strong(&caught, &(int){0}, number);
    context_cancel(watched);
    handle(SIGALRM, keep_interrupting);
    alarm(1);
}

static void request_status(int number) {
    (void)number;
    is_status_requested = true;
}

bool signals_take_status_request(void) {
    return atomic_exchange(&is_status_requested, false);
}

void signals_watch(struct context *context) {
    watched = context;
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++) {
        struct sigaction action;
        if (sigaction(changed[i], NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&ignored_at_first, changed[i]);
    }
    handle(SIGINT, stop);
    handle(SIGTERM, stop);
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = request_status, .sa_flags = SA_RESTART},
              NULL);
    if (!sigismember(&ignored_at_first, SIGHUP)) /* as it is under nohup */
        handle(SIGHUP, stop);
}

void signals_restore(void) {
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++)
        handle(changed[i], sigismember(&ignored_at_first, changed[i]) ? SIG_IGN : SIG_DFL);
}

int signals_exit_code(milu_status status) {
    if (status == MILU_CLOSED)
        return 128 + SIGPIPE;
    return 128 + (caught ? caught : SIGINT);
}
