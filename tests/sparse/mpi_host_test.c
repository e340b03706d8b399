/* A program that owns MPI, uses the library on some of its ranks, and finalises in the wrong order. */
#include <math.h>
#include <mpi.h>
#include <plenum_sparse.h>
#include <stdio.h>

static int failures = 0;

#define EXPECT(condition) \
  if (!(condition)) failures += printf("line %d: %s (%s)\n", __LINE__, #condition, plenum_sparse_last_error()) != 0

/* One row on each rank. */
static plenum_sparse_solver* solve_on(MPI_Comm comm) {
  int host_rank, host_ranks, rank = -1, ranks = -1;
  MPI_Comm_rank(comm, &host_rank);
  MPI_Comm_size(comm, &host_ranks);
  plenum_sparse_solver* solver;
  EXPECT(plenum_sparse_create_on(&solver, MPI_Comm_c2f(comm), NULL) == PLENUM_SUCCESS);
  EXPECT(plenum_sparse_ranks(solver, &rank, &ranks) == PLENUM_SUCCESS && rank == host_rank && ranks == host_ranks);
  const double diagonal = 2, b = 6;
  double x = 0;
  EXPECT(plenum_sparse_set_coo32(solver, 0, 1, 1, &rank, &rank, &diagonal) == PLENUM_SUCCESS);
  EXPECT(plenum_sparse_solve(solver, &b, &x, NULL) == PLENUM_SUCCESS && fabs(x - 3) < 1e-7);
  return solver;
}

int main(int argc, char** argv) {
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  plenum_sparse_solver* solver = NULL;
  if (rank == 0) solver = solve_on(MPI_COMM_SELF);
  EXPECT(plenum_sparse_destroy(&solver) == PLENUM_SUCCESS);
  EXPECT(plenum_sparse_create_on(&solver, MPI_Comm_c2f(MPI_COMM_NULL), NULL) == PLENUM_BAD_INPUT);
  solver = solve_on(MPI_COMM_WORLD);
  MPI_Finalize();

  double x = 0;
  EXPECT(plenum_sparse_solve(solver, &x, &x, NULL) == PLENUM_BAD_INPUT);
  EXPECT(plenum_sparse_destroy(&solver) == PLENUM_SUCCESS);
  EXPECT(plenum_sparse_create(&solver, NULL) == PLENUM_BAD_INPUT);
  EXPECT(plenum_sparse_finalize() == PLENUM_SUCCESS);
  EXPECT(plenum_sparse_finalize() == PLENUM_SUCCESS);
  return failures != 0;
}
