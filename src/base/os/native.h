/* What linux/ and windows/ give to the shared code of this folder, and to nothing else. A function
 * that returns an int gives 0 or an errno. */
#ifndef MILU_BASE_OS_NATIVE_H
#define MILU_BASE_OS_NATIVE_H

#include "base/os/child.h"
#include "base/os/path.h"
#include "base/os/stack.h"

/* A second descriptor for a standard stream. */
int native_duplicate(int *copy, int file);

enum direction { DIRECTION_READ, DIRECTION_WRITE };

/* One read or write, which may move fewer bytes than it was asked to. EINTR asks for another try.
 */
int native_transfer(uint64_t *moved, int file, enum direction direction, void *data,
                    uint64_t bytes);
int native_transfer_at(uint64_t *moved, int file, enum direction direction, void *data,
                       uint64_t bytes, uint64_t offset);

/* The length of the drive that a path starts with, as "C:", or 0. */
size_t native_drive_length(const char *path);

/* The file of this program. */
bool native_own_program(struct path *path);

bool native_is_readable(const char *path);

/* Whether there is a program at `path`, to which it adds any ending that programs have. */
bool native_is_program(struct path *path);

enum { CHILD_STREAMS = 3 };

struct native_child {
    int streams[CHILD_STREAMS];
    intptr_t process, group; /* the group has its descendants too, and may be 0 */
    int code;                /* if it ended before it had a process */
};

/* A file without a name, for one of a child's streams. */
int native_child_stream(int *file);
int native_child_start(struct native_child *child, const struct child_request *request);
bool native_child_is_running(const struct native_child *child);

/* Without `force` the child may take its time, where the system has a way to ask. */
void native_child_stop(const struct native_child *child, bool force);

/* Once it has ended: ends the rest of its group, and returns the code of struct child. */
int native_child_finish(const struct native_child *child);

struct stack_bounds {
    uintptr_t low, high;
};

/* Of the calling thread. Empty if the system cannot tell. */
struct stack_bounds native_stack_bounds(void);

/* Makes stack->inside ready to call stack_serve, and then to switch back. False without memory.
 * After a success, native_stack_finish ends the use. */
bool native_stack_prepare(struct spare_stack *stack);
void native_stack_finish(struct spare_stack *stack);
void native_stack_switch(system_coroutine *from, const system_coroutine *to);
void stack_serve(struct spare_stack *stack);

#endif
