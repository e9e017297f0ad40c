/* A thread's floating-point state: C's environment, and the vector unit's control register.
 *
 * The register is set apart, because fesetenv may leave it as it was. MinGW-w64's never writes
 * MXCSR, which rounds every double on x86-64, and glibc's keeps FPCR's newer modes. */
#ifndef MILU_BASE_SIMD_FLOAT_STATE_H
#define MILU_BASE_SIMD_FLOAT_STATE_H

#include <fenv.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { FLOAT_CONTROL_DEFAULT = _MM_MASK_MASK };

static inline uint64_t float_control(void) {
    return _mm_getcsr();
}

static inline void float_control_write(uint64_t control) {
    _mm_setcsr((unsigned)control);
}
#elif defined(__aarch64__)
enum { FLOAT_CONTROL_DEFAULT = 0 };

static inline uint64_t float_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static inline void float_control_write(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}
#else
enum { FLOAT_CONTROL_DEFAULT = 0 };

static inline uint64_t float_control(void) {
    return FLOAT_CONTROL_DEFAULT;
}

static inline void float_control_write(uint64_t control) {
    (void)control;
}
#endif

struct float_state {
    fenv_t environment;
    uint64_t control;
};

/* A write may drain the pipeline, and is seldom needed. */
static inline void float_control_set(uint64_t control) {
    if (float_control() != control)
        float_control_write(control);
}

/* Saves the state, and then rounds to nearest, masks traps and keeps subnormals. */
static inline void float_state_enter_default(struct float_state *saved) {
    saved->control = float_control();
    fegetenv(&saved->environment);
    fesetenv(FE_DFL_ENV);
    float_control_set(FLOAT_CONTROL_DEFAULT);
}

static inline void float_state_restore(const struct float_state *saved) {
    fesetenv(&saved->environment);
    float_control_set(saved->control);
}

#endif
