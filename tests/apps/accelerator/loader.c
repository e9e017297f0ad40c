/* A host with no GMP of its own, as Python is. It loads the real one and the mock ones that it is
 * given, each into its own scope, and prints which of them answers each. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

int main(int argc, char **argv) {
    enum { LIMBS = 1000 };
    static uint64_t three[LIMBS] = {3}, square[2 * LIMBS];
    void *real = dlopen("libgmp.so.10", RTLD_NOW);
    uint64_t (*mul)(uint64_t *, const uint64_t *, long, const uint64_t *, long) =
        real ? dlsym(real, "__gmpn_mul") : NULL;
    if (!mul)
        return 1;
    for (int i = 1; i < argc; i++) {
        void *mock = dlopen(argv[i], RTLD_LAZY);
        void (*probe)(char *) = mock ? dlsym(mock, "probe") : NULL;
        char marks[2];
        if (!probe)
            return 1;
        probe(marks);
        mul(square, three, LIMBS, three, LIMBS);
        printf("%.2s %d ", marks, (int)square[0]);
    }
    puts(dlsym(RTLD_DEFAULT, "__gmpz_init") ? "global" : "local");
    return 0;
}
