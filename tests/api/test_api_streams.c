/* A host program whose standard descriptors are closed, and which prints all the same. */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api_support.h"
#include "support/folder.h"
#include "support/oracle.h"

enum { STANDARD = 3, COUNT = 20000, WRITERS = 2, FILES_EACH = 150 };

static int saved[STANDARD];
static atomic_int prints, landed, writing;

static void close_standard(void) {
    fflush(NULL);
    for (int descriptor = 0; descriptor < STANDARD; descriptor++) {
        saved[descriptor] = fcntl(descriptor, F_DUPFD, STANDARD);
        close(descriptor);
    }
    prints = landed = 0;
}

/* Returns how many of them were found open. */
static int restore_standard(void) {
    int found_open = 0;
    for (int descriptor = 0; descriptor < STANDARD; descriptor++) {
        found_open += fcntl(descriptor, F_GETFD) >= 0;
        dup2(saved[descriptor], descriptor);
        close(saved[descriptor]);
    }
    return found_open;
}

static void print_everywhere(void) {
    prints++;
    for (int descriptor = 0; descriptor < STANDARD; descriptor++)
        landed += write(descriptor, "noise", 5) > 0;
}

static void print_progress(void *user, const char *phase, double done) {
    (void)user, (void)phase, (void)done;
    print_everywhere();
}

static void assert_holds_pi(const char *path, size_t count) {
    static char text[COUNT + 4];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text, file), count + 2);
    fclose(file);
    char *expected = oracle_digits(&constant_pi, count, 10);
    assert_memory_equal(text + 2, expected, count);
    free(expected);
}

static void prints_of_a_callback_reach_no_file(void **state) {
    (void)state;
    char hex[17];
    milu_context *context = CONTEXT_WITH("threads", "1", "scratch", "work");
    milu_on_progress(context, print_progress, NULL);
    close_standard();
    milu_status to_file = milu_digits_to_file(context, "pi.txt", COUNT);
    milu_status to_device = milu_digits_to_file(context, "/dev/null", COUNT);
    milu_status at = milu_at(context, hex, sizeof hex, 1000, 16);
    milu_status to_stdout = milu_digits_to_file(context, "-", COUNT);
    assert_int_equal(restore_standard(), 0);
    assert_true(prints > 0);
    assert_int_equal(landed, 0);
    assert_true(to_file == MILU_OK && to_device == MILU_OK && at == MILU_OK);
    assert_fails(context, to_stdout, MILU_IO, "standard output");
    assert_holds_pi("pi.txt", COUNT);
    milu_destroy(context);
}

struct writer {
    milu_context *context;
    const char *path;
    int right;
};

static void *write_files(void *self) {
    struct writer *writer = self;
    for (int i = 0; i < scaled(20, FILES_EACH); i++) {
        char text[16] = "";
        if (milu_digits_to_file(writer->context, writer->path, 5) != MILU_OK)
            continue;
        int file = open(writer->path, O_RDONLY);
        writer->right += read(file, text, sizeof text - 1) > 0 && strcmp(text, "3.14159") == 0;
        close(file);
    }
    writing--;
    return NULL;
}

/* The writers take and free the low numbers under one another's feet. */
static void prints_of_another_thread_reach_no_output(void **state) {
    (void)state;
    struct writer writers[WRITERS] = {{CONTEXT_WITH("threads", "1"), "one", 0},
                                      {CONTEXT_WITH("threads", "1"), "two", 0}};
    pthread_t threads[WRITERS];
    close_standard();
    writing = WRITERS;
    for (int i = 0; i < WRITERS; i++)
        if (pthread_create(&threads[i], NULL, write_files, &writers[i]) != 0)
            abort();
    while (writing)
        print_everywhere();
    for (int i = 0; i < WRITERS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(restore_standard(), 0);
    for (int i = 0; i < WRITERS; i++) {
        assert_int_equal(writers[i].right, scaled(20, FILES_EACH));
        milu_destroy(writers[i].context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(prints_of_a_callback_reach_no_file),
        test_in_folder(prints_of_another_thread_reach_no_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
