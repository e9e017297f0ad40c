/* Leibniz's series for pi on MPI ranks. MPI ends the program if one of its calls fails.
 *
 *     mpicc -O3 -march=native -ffast-math mpi.c -o mpi && mpirun -n 4 ./mpi 1000000000
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* The block split: each rank takes n / ranks terms in a row, and the first n % ranks of them take
 * one more, so that no remainder is dropped. */
static long long first_term(long long n, int rank, int ranks) {
    long long remainder = n % ranks;
    return n / ranks * rank + (rank < remainder ? rank : remainder);
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    char *end = NULL;
    long long n = rank == 0 && argc == 2 ? strtoll(argv[1], &end, 10) : 0;
    if (rank == 0 && (n < 1 || n > 1000000000000000 || *end)) {
        fprintf(stderr, "usage: mpi TERMS, from 1 to 10^15\n");
        MPI_Abort(MPI_COMM_WORLD, 2); /* a plain return would leave the others waiting */
    }
    MPI_Bcast(&n, 1, MPI_LONG_LONG, 0, MPI_COMM_WORLD);

    double start = MPI_Wtime(), mine = 0, sum = 0;
    long long stop = first_term(n, rank + 1, ranks); /* the next rank's first, so < and not <= */
    for (long long i = first_term(n, rank, ranks); i < stop; i++)
        mine += (i % 2 ? -1.0 : 1.0) / (2 * i + 1);
    MPI_Reduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

    if (rank == 0)
        printf("%.16f in %.6f s on %d ranks\n", 4 * sum, MPI_Wtime() - start, ranks);
    MPI_Finalize();
    return 0;
}
