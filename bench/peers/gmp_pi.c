/* Pi by Chudnovsky's series on GMP, with binary splitting in OpenMP tasks, as a peer for
 * bench/compare. It prints "3.", the truncated digits and a newline.
 *
 *     cc -O2 -fopenmp bench/peers/gmp_pi.c -lgmp -lm -o gmp_pi */
#include <gmp.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { GUARD_BITS = 256, TASK_TERMS = 20000 };

struct pqt {
    mpz_t p, q, t;
};

/* Sums the terms after a, up to b, as t / q. Only a range with more terms to its right needs p. */
static void split(struct pqt *s, unsigned long a, unsigned long b, bool need_p) {
    mpz_inits(s->p, s->q, s->t, NULL);
    if (b - a == 1) {
        mpz_set_ui(s->p, 6 * b - 5);
        mpz_mul_ui(s->p, s->p, 2 * b - 1);
        mpz_mul_si(s->p, s->p, -(long)(6 * b - 1));
        mpz_ui_pow_ui(s->q, b, 3);
        mpz_mul_ui(s->q, s->q, 10939058860032000UL);
        mpz_mul_ui(s->t, s->p, 13591409 + 545140134 * b);
        return;
    }
    struct pqt r;
    unsigned long m = a + (b - a) / 2;
    if (b - a < TASK_TERMS) {
        split(s, a, m, true);
        split(&r, m, b, need_p);
        mpz_mul(s->t, s->t, r.q);
        mpz_mul(s->q, s->q, r.q);
        mpz_mul(r.t, r.t, s->p);
        if (need_p)
            mpz_mul(s->p, s->p, r.p);
    } else {
#pragma omp task
        split(s, a, m, true);
        split(&r, m, b, need_p);
#pragma omp taskwait
#pragma omp task shared(r)
        {
            mpz_mul(s->t, s->t, r.q);
            mpz_mul(s->q, s->q, r.q);
        }
        mpz_mul(r.t, r.t, s->p);
        if (need_p)
            mpz_mul(s->p, s->p, r.p);
#pragma omp taskwait
    }
    mpz_add(s->t, s->t, r.t);
    mpz_clears(r.p, r.q, r.t, NULL);
}

int main(int argc, char **argv) {
    unsigned long digits = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    int base = argc > 2 ? atoi(argv[2]) : 10;
    if (digits < 1 || (base != 10 && base != 16)) {
        fputs("usage: gmp_pi DIGITS [10|16]\n", stderr);
        return 2;
    }
    unsigned long bits = (unsigned long)((double)digits * log2(base)) + GUARD_BITS;
    mpf_set_default_prec(bits);
    struct pqt s;
    mpf_t q, t, root, scale;
    mpf_inits(q, t, root, scale, NULL);
#pragma omp parallel
#pragma omp single
    {
        split(&s, 0, bits / 47 + 2, false);
        mpz_addmul_ui(s.t, s.q, 13591409);
        mpf_set_z(q, s.q);
        mpf_set_z(t, s.t);
        mpz_clears(s.p, s.q, s.t, NULL);
#pragma omp task
        {
            mpf_sqrt_ui(root, 10005);
            mpf_set_ui(scale, (unsigned long)base);
            mpf_pow_ui(scale, scale, digits);
            mpf_mul(root, root, scale);
        }
        mpf_div(q, q, t);
    }
    mpf_mul_ui(q, q, 426880);
    mpf_mul(q, q, root);
    mpz_t whole;
    mpz_init(whole);
    mpz_set_f(whole, q);
    return printf("3.%s\n", mpz_get_str(NULL, base, whole) + 1) < 0 || fflush(stdout) != 0;
}
