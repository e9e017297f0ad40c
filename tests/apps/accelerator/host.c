/* A GMP program that knows nothing of milu. Its argument names a way to be a difficult host, and it
 * prints a digest of its results, which must be the same under the accelerator. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "apps/accelerator/host_gmp.h"
#include "base/os/kernel_file.h"
#include "support/hard_integers.h"

static _Atomic uint64_t digest;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "host: expected %s\n", what);
        _exit(1);
    }
}

/* In any order. */
static void note(const mpz_t x) {
    digest += mpz_fdiv_ui(x, UINT64_C(0xffffffffffffffc5)) + mpz_size(x);
}

static void note_limbs(const uint64_t *limbs, uint64_t count) {
    mpz_t x;
    note(mpz_roinit_n(x, limbs, (mp_size_t)count));
}

static void compute(uint64_t seed, int rounds, uint64_t most) {
    mpz_t a, b, x, y;
    mpz_inits(a, b, x, y, NULL);
    while (rounds-- > 0) {
        uint64_t n = rounds ? random_size(&seed, 1, most) : most;
        hard_division(a, b, n + random_size(&seed, n / 4 + 1, most), n, &seed);
        mpz_mul(x, a, b), note(x);
        mpz_tdiv_qr(x, y, a, b), note(x), note(y);
        mpz_gcd(x, a, b), note(x);
        hard_radicand(a, 2 * n, &seed);
        mpz_sqrtrem(x, y, a), note(x), note(y);
        char *text = malloc(mpz_sizeinbase(a, 10) + 2);
        mpz_set_str(x, mpz_get_str(text, 10, a), 10);
        require(mpz_cmp(x, a) == 0, "text to come back");
        free(text);
    }
    mpz_clears(a, b, x, y, NULL);
}

static void arithmetic(void) {
    compute(1, 60, 20000);
}

/* The scratch is as short as GMP's own callers make it. */
static void wrapped(void) {
    uint64_t seed = 2;
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    for (int round = 0; round < 600; round++) {
        uint64_t n = 16 * random_size(&seed, 1, 40), half = n / 2;
        uint64_t m = round % 2 ? n : random_between(&seed, half + 1, n),
                 k = random_size(&seed, 1, m);
        hard_integer(a, m, &seed);
        hard_integer(b, k, &seed);
        if (round % 5 == 0)
            memset(mpz_limbs_modify(a, (mp_size_t)m), round % 3 ? 0xff : 0, 8 * m);
        uint64_t *result = malloc(8 * n), *scratch = malloc(8 * (n + 4 + (k > half ? n : half)));
        __gmpn_mulmod_bnm1(result, (mp_size_t)n, mpz_limbs_read(a), (mp_size_t)m, mpz_limbs_read(b),
                           (mp_size_t)k, scratch);
        note_limbs(result, m + k < n ? m + k : n);
        free(scratch);
        scratch = malloc(8 * (n + 3 + m));
        __gmpn_sqrmod_bnm1(result, (mp_size_t)n, mpz_limbs_read(a), (mp_size_t)m, scratch);
        note_limbs(result, n);
        free(scratch);
        free(result);
    }
    mpz_clears(a, b, NULL);
}

enum { THREADS = 5, LIMBS = 30000 };

static void *compute_in_odd_state(void *seed) {
    fesetround(FE_UPWARD);
    compute(*(const uint64_t *)seed, 6, 12000);
    require(fegetround() == FE_UPWARD, "the rounding mode to stay");
    return NULL;
}

static void threads(void) {
    static const uint64_t seeds[THREADS] = {1, 2, 3, 4, 5};
    pthread_t ids[THREADS];
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, SANITIZED ? 4 << 20 : 256 << 10);
    for (int i = 0; i < THREADS; i++)
        require(!pthread_create(&ids[i], &small_stack, compute_in_odd_state, (void *)&seeds[i]),
                "a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

static uint64_t operand[LIMBS], square[2 * LIMBS];
static atomic_bool stopping;

static void make_square(void) {
    random_fill(operand, LIMBS, FILL_RANDOM, &(uint64_t){1});
    errno = EDOM;
    mpn_sqr(square, operand, LIMBS);
    require(errno == EDOM, "errno to stay");
    note_limbs(square, sizeof square / 8);
}

static bool squares_again(uint64_t *result) {
    mpn_sqr(result, operand, LIMBS);
    return memcmp(result, square, sizeof square) == 0;
}

static void *keep_squaring(void *result) {
    while (!stopping)
        require(squares_again(result), "the same square");
    return NULL;
}

/* Most forks come in the middle of the other thread's product. */
static void forks(void) {
    static uint64_t results[2][2 * LIMBS];
    pthread_t other;
    make_square();
    require(!pthread_create(&other, NULL, keep_squaring, results[0]), "a thread");
    for (int i = 0; i < 10; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(!squares_again(results[1]));
        }
        int state = 1;
        require(waitpid(child, &state, 0) == child && state == 0, "the same square in a child");
    }
    stopping = true;
    pthread_join(other, NULL);
}

static void *square_short(void *unused) {
    enum { SHORT = 300 };
    mpn_sqr(square, operand, SHORT);
    return unused;
}

/* The process's first product comes from the smallest thread there is. */
static void tiny_stack(void) {
    pthread_t id;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 20 << 10);
    random_fill(operand, LIMBS, FILL_RANDOM, &(uint64_t){1});
    require(!pthread_create(&id, &attributes, square_short, NULL), "a thread");
    pthread_join(id, NULL);
    note_limbs(square, sizeof square / 8);
}

static sigjmp_buf top;
static _Thread_local volatile bool is_main_thread;
static atomic_bool is_idle;

/* It would take any signal that the main thread blocks, as those of NumPy do. */
static void *stay_idle(void *unused) {
    is_idle = true;
    while (!stopping)
        pause();
    return unused;
}

static void jump(int number) {
    if (!is_main_thread)
        abort();
    siglongjmp(top, number);
}

/* As an interactive system does on Ctrl-C: it leaves the product, and frees the result. GMP itself
 * may be inside malloc then, so its allocator is one that survives that. */
static char heap[64 << 20];
static size_t heap_used;

static void *from_heap(size_t bytes) {
    heap_used += (bytes + 15) / 16 * 16;
    require(heap_used <= sizeof heap, "room in the heap");
    return heap + heap_used - (bytes + 15) / 16 * 16;
}

static void *regrow(void *old, size_t old_bytes, size_t bytes) {
    return memcpy(from_heap(bytes), old, old_bytes < bytes ? old_bytes : bytes);
}

static void to_heap(void *block, size_t bytes) {
    require((char *)block >= heap && (char *)block + bytes <= heap + sizeof heap, "its own block");
}

static void jumps(void) {
    static volatile int left = 20;
    static uint64_t *result;
    mp_set_memory_functions(from_heap, regrow, to_heap);
    make_square();
    is_main_thread = true;
    require(!pthread_create(&(pthread_t){0}, NULL, stay_idle, NULL), "a thread");
    while (!is_idle) /* a thread that is starting takes any pending signal */
        usleep(100);
    signal(SIGALRM, jump);
    if (sigsetjmp(top, true))
        munmap(result, sizeof square);
    result = mmap(NULL, sizeof square, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (left-- > 0)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300}, NULL);
    do {
        heap_used = 0;
        require(squares_again(result), "the same square");
    } while (left >= 0); /* until the handler jumps */
    require(signal(SIGALRM, SIG_DFL) == jump, "its own handler");
}

/* GMP has a heap of its own, and the system gives no more. */
static void short_memory(void) {
    mp_set_memory_functions(from_heap, regrow, to_heap);
    rlim_t limit = kernel_file_number("/proc/self", "status", "VmSize", 0) + (600 << 10);
    require(!setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), "a limit");
    make_square();
}

/* The process ends with its last thread. */
static void main_thread_ends(void) {
    make_square();
    printf("%lx\n", (unsigned long)digest);
    pthread_exit(NULL);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"arithmetic", arithmetic},
                {"wrapped", wrapped},
                {"threads", threads},
                {"tiny-stack", tiny_stack},
                {"forks", forks},
                {"jumps", jumps},
                {"short-memory", short_memory},
                {"main-thread-ends", main_thread_ends}};
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) == 0) {
            ways[i].run();
            printf("%lx\n", (unsigned long)digest);
            return 0;
        }
    }
    return 2;
}
