#include "api/call.h"

#include "base/card.h"

/* The FFT and the BBP sums are exact only if doubles round to nearest, and an estimate is
 * reproducible only then. The default environment also masks traps and keeps subnormals. The
 * threads that a call starts inherit it. */
static void enter_default_fenv(milu_context *handle) {
    float_state_enter_default(&handle->host_floats);
}

/* A cancelled computation skips work, so context.cancelled must stay set until it returns, even if
 * milu_resume comes first. The flag is therefore cleared here, before the next call. milu_cancel
 * sets cancel_asked first and this reads it last, so a request from another thread is not lost. */
static void reset_cancel_flag(milu_context *handle) {
    if (!context_cancelled(&handle->context))
        return;
    __atomic_store_n(&handle->context.cancelled, 0, __ATOMIC_SEQ_CST);
    if (handle->cancel_asked)
        context_cancel(&handle->context);
}

struct library_call {
    milu_context *handle;
    call_function *function;
    const void *arguments;
    milu_status status;
};

static void run_library_call(void *self) {
    struct library_call *call = self;
    call->status = call->function(call->handle, call->arguments);
    card_give_back();
}

milu_status call_library(milu_context *handle, call_function *function, const void *arguments) {
    struct library_call call = {handle, function, arguments, MILU_OK};
    reset_cancel_flag(handle);
    enter_default_fenv(handle);
    if (!stack_run(&handle->stack, run_library_call, &call))
        call.status = context_fail(&handle->context, MILU_NO_MEMORY,
                                   "this thread's stack is too small, and there is no memory for "
                                   "another; " ADVICE_NO_STACK);
    float_state_restore(&handle->host_floats);
    return call.status;
}

static milu_status poll_and_call(milu_context *handle, const void *self) {
    const struct library_call *call = self;
    TRY(context_poll(&handle->context));
    return call->function(handle, call->arguments);
}

milu_status call_unless_cancelled(milu_context *handle, call_function *function,
                                  const void *arguments) {
    return call_library(handle, poll_and_call,
                        &(struct library_call){.function = function, .arguments = arguments});
}

struct host_call {
    milu_context *handle;
    stack_function *function;
    void *self;
};

static void run_host_call(void *self) {
    const struct host_call *call = self;
    float_state_restore(&call->handle->host_floats);
    call->function(call->self);
    enter_default_fenv(call->handle);
}

void call_host(milu_context *handle, stack_function *function, void *self) {
    int card = card_give_back();
    stack_run_outside(&handle->stack, run_host_call, &(struct host_call){handle, function, self});
    if (card != CARD_NONE) /* a card that has failed meanwhile says so at its next launch */
        card_select(&(struct context){0}, card);
}
