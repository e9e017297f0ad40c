/* Pi by Monte Carlo on MPI ranks. MPI ends the program if one of its calls fails.
 *
 *     mpicc -O3 -march=native -ffast-math mpi.c -o mpi && mpirun -n 4 ./mpi 200000000
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* SplitMix64, by Steele, Lea and Flood. Unlike that of rand(), its state is the caller's own. */
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* 1 if a random point of the unit square lies in the quarter circle. */
static int hit(uint64_t *state) {
    double x = (next_random(state) >> 11) * 0x1p-53, y = (next_random(state) >> 11) * 0x1p-53;
    return x * x + y * y <= 1;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    char *end = NULL;
    long long n = rank == 0 && argc == 2 ? strtoll(argv[1], &end, 10) : 0;
    if (rank == 0 && (n < 1 || n > 1000000000000000 || *end)) {
        fprintf(stderr, "usage: mpi SAMPLES, from 1 to 10^15\n");
        MPI_Abort(MPI_COMM_WORLD, 2); /* a plain return would leave the others waiting */
    }
    MPI_Bcast(&n, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);

    double start = MPI_Wtime();
    /* The seed is the rank. A seed from the clock would be the same on all of them. */
    uint64_t seed = rank, state = next_random(&seed);
    long long samples = n / ranks + (rank < n % ranks); /* the first ranks share the remainder */
    long long mine = 0, hits = 0;
    for (long long i = 0; i < samples; i++)
        mine += hit(&state);
    MPI_Reduce(&mine, &hits, 1, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);

    if (rank == 0)
        printf("%.16f in %.6f s on %d ranks\n", 4.0 * hits / n, MPI_Wtime() - start, ranks);
    MPI_Finalize();
    return 0;
}
