/* Sums on an OpenCL device, whose driver compiles the kernel from source. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "sum/opencl/library.h"
#include "sum/opencl_device.h"

enum {
    GPU_BLOCK = 256,
    CPU_BLOCK = 8,
    BLOCKS_PER_UNIT = 8,
    BLOCK_MAX = 1 << 16 /* 16-bit pieces add up in 32 bits */
};

/* kernel.cl with its headers, from cmake/opencl_source.cmake. */
static const char source_integers[] = {
#include "sum/opencl/integers.inc"
};
static const char source_doubles[] = {
#include "sum/opencl/doubles.inc"
};

struct state {
    struct opencl cl;
    cl_context owner;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem total;
};

static milu_status fail_with_log(struct context *context, const struct opencl *cl,
                                 cl_program program, const struct opencl_device *device) {
    size_t size = 0;
    cl->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        cl->clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *cause = log && strstr(log, "error") ? strstr(log, "error") : "no reason given";
    context_fail(context, MILU_DEVICE,
                 "the driver of %s cannot compile the kernel (%.*s); update it", device->name,
                 (int)strcspn(cause, "\n"), cause);
    free(log);
    return MILU_DEVICE;
}

static milu_status compile(struct launch_worker *worker, const struct opencl_device *device,
                           enum sum_formula formula) {
    struct context *context = &worker->context;
    struct state *state = worker->state;
    const struct opencl *cl = &state->cl;
    const char *source = opencl_needs_doubles(formula) ? source_doubles : source_integers;
    cl_int error;
    state->program = cl->clCreateProgramWithSource(state->owner, 1, &source, NULL, &error);
    TRY(opencl_check(context, error, "loading the kernel"));
    char options[64];
    snprintf(options, sizeof options, "-w -DFORMULA=%d -DBLOCK=%d", (int)formula,
             (int)worker->seconds.block);
    cl_device_id id = device->id;
    error = cl->clBuildProgram(state->program, 1, &id, options, NULL, NULL);
    if (error == CL_BUILD_PROGRAM_FAILURE)
        return fail_with_log(context, cl, state->program, device);
    return opencl_check(context, error, "compiling the kernel");
}

static milu_status run_kernel(struct launch_worker *worker, const struct launch_job *job,
                              size_t grid) {
    struct context *context = &worker->context;
    const struct state *state = worker->state;
    const struct opencl *cl = &state->cl;
    size_t block = worker->seconds.block, threads = grid * block;
    const char *doing = "summing";
    TRY(opencl_check(context, cl->clSetKernelArg(state->kernel, 0, sizeof(cl_mem), &state->total),
                     doing));
    TRY(opencl_check(context, cl->clSetKernelArg(state->kernel, 1, sizeof *job, job), doing));
    TRY(opencl_check(context,
                     cl->clEnqueueNDRangeKernel(state->queue, state->kernel, 1, NULL, &threads,
                                                &block, 0, NULL, NULL),
                     doing));
    return opencl_check(context, cl->clFinish(state->queue), doing);
}

static milu_status choose_shape(struct launch_worker *worker, const struct opencl_device *device) {
    const struct device_choice *asked = &worker->context.device;
    uint64_t most = word_min(device->block_max, BLOCK_MAX);
    worker->seconds.block =
        asked->block ? asked->block : word_min(device->gpu ? GPU_BLOCK : CPU_BLOCK, most);
    worker->seconds.grid = asked->grid ? asked->grid : BLOCKS_PER_UNIT * device->compute_units;
    return launch_check_block(&worker->context, device->name, most);
}

static milu_status open_device(struct launch_worker *worker, const struct sum_job *job) {
    struct context *context = &worker->context;
    struct state *state = worker->state = calloc(1, sizeof *state);
    if (!state)
        return context_fail(context, MILU_NO_MEMORY, "no memory for a worker");
    double started = clock_seconds();
    const struct opencl *cl = &state->cl;
    struct opencl_devices devices;
    struct opencl_device device;
    TRY(opencl_load(context, &state->cl));
    TRY(opencl_list(context, &devices));
    TRY(opencl_choose(context, &device, &devices, worker->index, job->formula));
    TRY(choose_shape(worker, &device));

    cl_int error;
    cl_device_id id = device.id;
    state->owner = cl->clCreateContext(NULL, 1, &id, NULL, NULL, &error);
    TRY(opencl_check(context, error, "starting the device"));
    state->queue = cl->clCreateCommandQueue(state->owner, id, 0, &error);
    TRY(opencl_check(context, error, "starting the device"));
    TRY(compile(worker, &device, job->formula));
    state->kernel = cl->clCreateKernel(state->program, "add", &error);
    TRY(opencl_check(context, error, "loading the kernel"));

    double allocating = clock_seconds();
    state->total = cl->clCreateBuffer(state->owner, CL_MEM_READ_WRITE,
                                      LAUNCH_WORDS_MAX * sizeof(uint64_t), NULL, &error);
    TRY(opencl_check(context, error, "allocating the sum"));
    worker->seconds.allocate = clock_seconds() - allocating;

    /* Some drivers finish compiling at the first launch, so that one is of an empty range. */
    struct launch_job nothing = launch_job_of(job);
    TRY(run_kernel(worker, &nothing, 1));
    worker->seconds.start = clock_seconds() - started - worker->seconds.allocate;
    return MILU_OK;
}

static milu_status launch(struct launch_worker *worker, uint64_t *sum,
                          const struct launch_job *job) {
    const struct state *state = worker->state;
    size_t bytes = launch_words(job) * sizeof *sum;
    memset(sum, 0, bytes);
    double lap = clock_seconds();
    TRY(opencl_check(&worker->context,
                     state->cl.clEnqueueWriteBuffer(state->queue, state->total, CL_TRUE, 0, bytes,
                                                    sum, 0, NULL, NULL),
                     "clearing the sum"));
    worker->seconds.copy_in += sum_lap(&lap);
    TRY(run_kernel(worker, job, worker->seconds.grid));
    worker->seconds.kernel += sum_lap(&lap);
    TRY(opencl_check(&worker->context,
                     state->cl.clEnqueueReadBuffer(state->queue, state->total, CL_TRUE, 0, bytes,
                                                   sum, 0, NULL, NULL),
                     "reading the sum"));
    worker->seconds.copy_out += sum_lap(&lap);
    return MILU_OK;
}

static void close_device(struct launch_worker *worker) {
    struct state *state = worker->state;
    if (!state)
        return;
    if (state->total)
        state->cl.clReleaseMemObject(state->total);
    if (state->kernel)
        state->cl.clReleaseKernel(state->kernel);
    if (state->program)
        state->cl.clReleaseProgram(state->program);
    if (state->queue)
        state->cl.clReleaseCommandQueue(state->queue);
    if (state->owner)
        state->cl.clReleaseContext(state->owner);
    free(state);
}

const struct launcher launcher_opencl = {open_device, launch, close_device};
