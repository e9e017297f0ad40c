/* Prints the N-th Fibonacci number. GMP computes it, and milu turns it into decimal.
 *
 *     cc -O2 fibonacci.c -o fibonacci $(pkg-config --cflags --libs milu) -lgmp
 *     ./fibonacci 100000000 >f.txt
 *
 * With a second argument, `gmp`, it leaves milu out. */
#include <gmp.h>
#include <milu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int print_by_milu(const mpz_t number) {
    size_t size = milu_text_size(mpz_size(number), 10);
    char *text = malloc(size);
    milu_context *context = text ? milu_create() : NULL;
    milu_status status = MILU_NO_MEMORY;
    if (context)
        status =
            milu_to_text(context, text, size, NULL, mpz_limbs_read(number), mpz_size(number), 10);
    if (status == MILU_OK)
        puts(text);
    else
        fprintf(stderr, "%s\n", context ? milu_message(context) : milu_status_text(status));
    milu_destroy(context);
    free(text);
    return status != MILU_OK;
}

int main(int argc, char **argv) {
    if (argc < 2 || strspn(argv[1], "0123456789") != strlen(argv[1])) {
        fputs("usage: fibonacci N [gmp]\n", stderr);
        return 2;
    }
    mpz_t number;
    mpz_init(number);
    mpz_fib_ui(number, strtoul(argv[1], NULL, 10));
    int failed = argc > 2 ? gmp_printf("%Zd\n", number) < 0 : print_by_milu(number);
    mpz_clear(number);
    return failed || fclose(stdout) != 0;
}
