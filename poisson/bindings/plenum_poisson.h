/* The C99 interface to Plenum's direct Poisson solver; see docs/poisson.md.
 *
 * An array holds a rank's box of cells, x fastest, inside halo[0], halo[1] and halo[2] further layers at both ends of
 * x, y and z, which are never touched. Pass its very first element; a null halo means none. Calls that create or solve
 * are collective over the solver's ranks, which get the same code. Call from one thread at a time. */
#ifndef PLENUM_POISSON_H
#define PLENUM_POISSON_H

#include <plenum_codes.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from plenum_poisson_default_settings(). Every rank must give the same values. */
typedef struct plenum_poisson_settings {
  /* The relative residual that plenum_poisson_solve refines to; 0 means round-off. */
  double tolerance;
  /* The rest are 0 or 1. Whether entry i along each axis is on the upper face of cell i, not at its centre. */
  int on_faces[3];
  /* Make the plan's open choices by timing, on a large grid. */
  int timed;
  int mixed_precision;
  /* Subtract the mean of a singular problem's source, however large, instead of refusing it. */
  int remove_mean;
  /* In a GPU build: fields and boundary values are in the GPU's memory, not the host's. */
  int device_arrays;
} plenum_poisson_settings;

typedef struct plenum_poisson_report {
  double residual;
  double backward_error;
  double source_mean;
  int refinements;
} plenum_poisson_report;

/* A rank's share of the grid. */
typedef struct plenum_poisson_pencil {
  /* How many cells lie before its box along each axis, and how many in it. */
  int offset[3];
  int count[3];
  /* The ranks below and above along each axis; -1 at a wall. */
  int neighbours[3][2];
} plenum_poisson_pencil;

typedef struct plenum_poisson_solver plenum_poisson_solver;

plenum_poisson_settings plenum_poisson_default_settings(void);

/* A solver on all ranks. x, y and z hold the faces of the whole grid, one more than its cells. `boundaries` is such as
 * "NN,PP,DN". `plan` pins choices, such as "ranks=2x3"; it and the settings may be null. Starts MPI and Kokkos, unless
 * the program has. */
int plenum_poisson_create(plenum_poisson_solver** solver, const int cells[3], const double* x, const double* y,
                          const double* z, const char* boundaries, const char* plan,
                          const plenum_poisson_settings* settings);
/* The same on the ranks of one communicator, given as MPI_Comm_c2f(comm). */
int plenum_poisson_create_on(plenum_poisson_solver** solver, int communicator, const int cells[3], const double* x,
                             const double* y, const double* z, const char* boundaries, const char* plan,
                             const plenum_poisson_settings* settings);
/* Sets *solver to null, which it may be already. */
int plenum_poisson_destroy(plenum_poisson_solver** solver);
/* Stops whichever of MPI and Kokkos Plenum started, for good. Destroy every solver first. */
int plenum_poisson_finalize(void);

int plenum_poisson_get_pencil(const plenum_poisson_solver* solver, plenum_poisson_pencil* pencil);
/* Every choice that was made, to pin in a later run. It lasts as long as the solver, and is empty for a null one. */
const char* plenum_poisson_plan(const plenum_poisson_solver* solver);
/* The widths that the solver takes for these cells + 1 faces: use them for your divergence and gradient. */
int plenum_poisson_cell_widths(int cells, const double* faces, double* widths);

/* Moves the values on side 0 or 1 of axis 0, 1 or 2 into the source. They are `factor` times `values`, which has one
 * for each cell of the box's side and no halo, or just `factor` if that is null. Neumann values are outward slopes. */
int plenum_poisson_add_boundary_values(const plenum_poisson_solver* solver, double* source, const int halo[3], int axis,
                                       int side, double factor, const double* values);

/* Overwrites f with the solution of (Laplacian - shift) phi = scale f, by one direct solve, without looking for NaN.
 * `mean`, unless null, gets what was subtracted from the source of a singular problem. */
int plenum_poisson_solve_in_place(plenum_poisson_solver* solver, double* values, const int halo[3], double shift,
                                  double scale, double* mean);
/* Checks the source, solves, measures the residual and refines if need be. `report` may be null. */
int plenum_poisson_solve(plenum_poisson_solver* solver, const double* source, double* solution, const int halo[3],
                         double shift, plenum_poisson_report* report);

/* Why this thread's last failed call failed; never null. */
const char* plenum_poisson_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
