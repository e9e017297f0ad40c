/* Linux gives a process's signal to the main thread, unless that blocks it. Hosts rely on this:
 * Sage's handler jumps to the main thread's stack, and would hang on one of NumPy's threads. So
 * while the main thread holds its signals, the handlers of Ctrl-C and of timeouts are replaced by
 * one that forwards to it. */
#include "base/os/linux/interruptions.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/os/thread.h"

static const int forwarded_numbers[] = {SIGINT, SIGALRM};
enum { FORWARDED = sizeof forwarded_numbers / sizeof *forwarded_numbers };

static struct sigaction host_actions[FORWARDED];

static void forward(int number, siginfo_t *about, void *state);

/* A handler that another thread has set meanwhile stays. */
static void stop_forwarding(int index) {
    struct sigaction found;
    sigaction(forwarded_numbers[index], &host_actions[index], &found);
    if (found.sa_sigaction != forward)
        sigaction(forwarded_numbers[index], &found, NULL);
}

/* The main thread puts the host's handlers back before it takes the signal, since they may jump
 * past interruptions_allow. A signal that was meant for another thread stays there. */
static void forward(int number, siginfo_t *about, void *state) {
    const struct sigaction *host = &host_actions[number == forwarded_numbers[1]];
    int host_errno = errno;
    bool on_main = syscall(SYS_gettid) == getpid();
    for (int i = 0; on_main && i < FORWARDED; i++) {
        struct sigaction found;
        if (sigaction(forwarded_numbers[i], NULL, &found) == 0 && found.sa_sigaction == forward)
            stop_forwarding(i);
    }
    if (on_main || about->si_code != SI_TKILL)
        syscall(SYS_tgkill, getpid(), getpid(), number);
    else if (host->sa_flags & SA_SIGINFO)
        host->sa_sigaction(number, about, state);
    else
        host->sa_handler(number);
    errno = host_errno;
}

static bool is_main_thread(void) {
    static _Thread_local enum { UNKNOWN, MAIN, OTHER } kind;
    if (kind == UNKNOWN)
        kind = syscall(SYS_gettid) == getpid() ? MAIN : OTHER;
    return kind == MAIN;
}

static bool is_blocked(int number) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, number);
}

/* The forwarder may be there already, if the host saved it and put it back, or forked. */
static bool start_forwarding(int index) {
    int number = forwarded_numbers[index];
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN ||
        action.sa_sigaction == forward || is_blocked(number))
        return false;
    host_actions[index] = action;
    action.sa_sigaction = forward;
    action.sa_flags = SA_SIGINFO | SA_RESTART | (action.sa_flags & SA_ONSTACK);
    return sigaction(number, &action, NULL) == 0;
}

/* Forwarding starts before blocking and ends after it, so that no signal slips between them. */
void interruptions_hold(struct interruptions *before) {
    before->forwarded = 0;
    for (int i = 0; i < FORWARDED && is_main_thread(); i++)
        before->forwarded |= (unsigned)start_forwarding(i) << i;
    sigset_t blocked = thread_blockable_signals();
    pthread_sigmask(SIG_BLOCK, &blocked, &before->blocked);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before->cancel_state);
}

void interruptions_allow(const struct interruptions *before) {
    pthread_setcancelstate(before->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &before->blocked, NULL);
    for (int i = 0; i < FORWARDED; i++)
        if (before->forwarded >> i & 1)
            stop_forwarding(i);
}
