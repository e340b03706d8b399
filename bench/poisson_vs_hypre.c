/* Usage: poisson_vs_hypre CELLS ALPHA...
 * Times the pressure problem of a cube, with tanh stretching along all three axes and a random source, in Plenum and
 * in hypre's PFMG and BoomerAMG. The top is open, since hypre's CG often breaks down on the singular closed cube.
 * hypre gets the symmetric form, whose rows are scaled by the cell volumes, and stops at a relative residual of 1e-8 in
 * it. That residual is measured here in the same way for all. */
#include <HYPRE_parcsr_ls.h>
#include <HYPRE_sstruct_ls.h>
#include <HYPRE_struct_ls.h>
#include <math.h>
#include <plenum_poisson.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
enum { points = 7, most_iterations = 400 };
static const double tolerance = 1e-8;

typedef struct {
  int rank;
  size_t cells;
  HYPRE_Int lower[3], upper[3];
  /* For each cell: its row of the matrix, its volume, and the source of the symmetric form. */
  double *rows, *volumes, *b;
} System;

/* hypre's copy of a system, for its structured solvers or for BoomerAMG. */
typedef struct {
  HYPRE_SStructGrid grid;
  HYPRE_SStructStencil stencil;
  HYPRE_SStructGraph graph;
  HYPRE_SStructMatrix matrix;
  HYPRE_SStructVector vectors[2];
  void *a, *b, *x;
} Copy;

typedef struct {
  double setup, solve;
  HYPRE_Int iterations;
} Timing;

static double now(void) {
  MPI_Barrier(WORLD);
  return MPI_Wtime();
}

static void check(int code) {
  if (code == PLENUM_SUCCESS) return;
  fprintf(stderr, "%s\n", plenum_poisson_last_error());
  MPI_Abort(WORLD, code);
}

static System make_system(int n, const double* faces, const plenum_poisson_pencil* own) {
  System s = {0};
  MPI_Comm_rank(WORLD, &s.rank);
  s.cells = (size_t)own->count[0] * own->count[1] * own->count[2];
  for (int a = 0; a < 3; ++a) s.upper[a] = (s.lower[a] = own->offset[a]) + own->count[a] - 1;
  s.rows = calloc(points * s.cells, sizeof(double));
  s.volumes = calloc(s.cells, sizeof(double));
  s.b = calloc(s.cells, sizeof(double));
  srand(1 + s.rank);
  for (size_t c = 0; c < s.cells; ++c) {
    const int at[3] = {c % n, s.lower[1] + c / n % own->count[1], s.lower[2] + c / n / own->count[1]};
    s.volumes[c] = 1;
    for (int a = 0; a < 3; ++a) s.volumes[c] *= faces[at[a] + 1] - faces[at[a]];
    for (int k = 1; k < points; ++k) {
      const int i = at[(k - 1) / 2], next = k % 2 == 1 ? i - 1 : i + 1;
      const double width = faces[i + 1] - faces[i];
      if (next == n && k == points - 1) s.rows[points * c] += s.volumes[c] / width * 2 / width;
      if (next < 0 || next == n) continue;
      const double link = s.volumes[c] / width * 2 / (width + faces[next + 1] - faces[next]);
      s.rows[points * c + k] = -link;
      s.rows[points * c] += link;
    }
    s.b[c] = s.volumes[c] * (2.0 * rand() / RAND_MAX - 1);
  }
  return s;
}

static Copy make_copy(System* s, HYPRE_Int type) {
  Copy c;
  HYPRE_SStructVariable centred = HYPRE_SSTRUCT_VARIABLE_CELL;
  HYPRE_SStructGridCreate(WORLD, 3, 1, &c.grid);
  HYPRE_SStructGridSetExtents(c.grid, 0, s->lower, s->upper);
  HYPRE_SStructGridSetVariables(c.grid, 0, 1, &centred);
  HYPRE_SStructGridAssemble(c.grid);
  HYPRE_Int offsets[points][3] = {{0}, {-1}, {1}, {0, -1}, {0, 1}, {0, 0, -1}, {0, 0, 1}}, entries[points];
  HYPRE_SStructStencilCreate(3, points, &c.stencil);
  for (int k = 0; k < points; ++k) HYPRE_SStructStencilSetEntry(c.stencil, entries[k] = k, offsets[k], 0);
  HYPRE_SStructGraphCreate(WORLD, c.grid, &c.graph);
  HYPRE_SStructGraphSetObjectType(c.graph, type);
  HYPRE_SStructGraphSetStencil(c.graph, 0, 0, c.stencil);
  HYPRE_SStructGraphAssemble(c.graph);
  HYPRE_SStructMatrixCreate(WORLD, c.graph, &c.matrix);
  HYPRE_SStructMatrixSetObjectType(c.matrix, type);
  if (type == HYPRE_STRUCT) HYPRE_SStructMatrixSetSymmetric(c.matrix, 0, 0, 0, 1);
  HYPRE_SStructMatrixInitialize(c.matrix);
  HYPRE_SStructMatrixSetBoxValues(c.matrix, 0, s->lower, s->upper, 0, points, entries, s->rows);
  HYPRE_SStructMatrixAssemble(c.matrix);
  HYPRE_SStructMatrixGetObject(c.matrix, &c.a);
  for (int v = 0; v < 2; ++v) {
    HYPRE_SStructVectorCreate(WORLD, c.grid, &c.vectors[v]);
    HYPRE_SStructVectorSetObjectType(c.vectors[v], type);
    HYPRE_SStructVectorInitialize(c.vectors[v]);
    if (v == 0) HYPRE_SStructVectorSetBoxValues(c.vectors[v], 0, s->lower, s->upper, 0, s->b);
    HYPRE_SStructVectorAssemble(c.vectors[v]);
    HYPRE_SStructVectorGetObject(c.vectors[v], v == 0 ? &c.b : &c.x);
  }
  return c;
}

static void destroy_copy(const Copy* c) {
  for (int v = 0; v < 2; ++v) HYPRE_SStructVectorDestroy(c->vectors[v]);
  HYPRE_SStructMatrixDestroy(c->matrix);
  HYPRE_SStructGraphDestroy(c->graph);
  HYPRE_SStructStencilDestroy(c->stencil);
  HYPRE_SStructGridDestroy(c->grid);
}

/* Relaxation 1 is weighted Jacobi; 2 is red-black Gauss-Seidel, with seven-point coarse operators. */
static Timing run_pfmg(const Copy* c, int relaxation, int under_cg) {
  const int sweeps = relaxation == 1 ? 1 : 2;
  Timing t;
  HYPRE_StructSolver pfmg, cg;
  HYPRE_StructPFMGCreate(WORLD, &pfmg);
  HYPRE_StructPFMGSetRelaxType(pfmg, relaxation);
  HYPRE_StructPFMGSetRAPType(pfmg, relaxation - 1);
  HYPRE_StructPFMGSetNumPreRelax(pfmg, sweeps);
  HYPRE_StructPFMGSetNumPostRelax(pfmg, sweeps);
  HYPRE_StructPFMGSetZeroGuess(pfmg);
  HYPRE_StructPFMGSetMaxIter(pfmg, under_cg ? 1 : most_iterations);
  HYPRE_StructPFMGSetTol(pfmg, under_cg ? 0 : tolerance);
  HYPRE_StructPCGCreate(WORLD, &cg);
  HYPRE_StructPCGSetTol(cg, tolerance);
  HYPRE_StructPCGSetTwoNorm(cg, 1);
  HYPRE_StructPCGSetMaxIter(cg, most_iterations);
  HYPRE_StructPCGSetPrecond(cg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
  const HYPRE_StructSolver solver = under_cg ? cg : pfmg;
  const double start = now();
  (under_cg ? HYPRE_StructPCGSetup : HYPRE_StructPFMGSetup)(solver, c->a, c->b, c->x);
  t.setup = now() - start;
  (under_cg ? HYPRE_StructPCGSolve : HYPRE_StructPFMGSolve)(solver, c->a, c->b, c->x);
  t.solve = now() - start - t.setup;
  (under_cg ? HYPRE_StructPCGGetNumIterations : HYPRE_StructPFMGGetNumIterations)(solver, &t.iterations);
  HYPRE_StructPCGDestroy(cg);
  HYPRE_StructPFMGDestroy(pfmg);
  return t;
}

static Timing run_boomeramg(const Copy* c, int aggressive_levels) {
  Timing t;
  HYPRE_Solver amg, cg;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetCoarsenType(amg, 10); /* HMIS */
  HYPRE_BoomerAMGSetAggNumLevels(amg, aggressive_levels);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_ParCSRPCGCreate(WORLD, &cg);
  HYPRE_ParCSRPCGSetTol(cg, tolerance);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  HYPRE_ParCSRPCGSetMaxIter(cg, most_iterations);
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  const double start = now();
  HYPRE_ParCSRPCGSetup(cg, c->a, c->b, c->x);
  t.setup = now() - start;
  HYPRE_ParCSRPCGSolve(cg, c->a, c->b, c->x);
  t.solve = now() - start - t.setup;
  HYPRE_ParCSRPCGGetNumIterations(cg, &t.iterations);
  HYPRE_ParCSRPCGDestroy(cg);
  HYPRE_BoomerAMGDestroy(amg);
  return t;
}

static void print_row(System* s, double alpha, const char* name, Timing t, double* x) {
  const Copy c = make_copy(s, HYPRE_STRUCT);
  HYPRE_SStructVectorSetBoxValues(c.vectors[1], 0, s->lower, s->upper, 0, x);
  HYPRE_StructMatrixMatvec(-1, c.a, c.x, 1, c.b);
  HYPRE_SStructVectorGetBoxValues(c.vectors[0], 0, s->lower, s->upper, 0, x);
  destroy_copy(&c);
  double squares[2] = {0, 0};
  for (size_t i = 0; i < s->cells; ++i) {
    squares[0] += x[i] * x[i];
    squares[1] += s->b[i] * s->b[i];
  }
  MPI_Allreduce(MPI_IN_PLACE, squares, 2, MPI_DOUBLE, MPI_SUM, WORLD);
  if (s->rank != 0) return;
  printf("%5g  %-30s%9.4f%9.4f%12d%10.1e\n", alpha, name, t.setup, t.solve, (int)t.iterations,
         sqrt(squares[0] / squares[1]));
  fflush(stdout);
}

static void compare(int n, double alpha) {
  double* faces = malloc((n + 1) * sizeof(double));
  for (int i = 0; i <= n; ++i) {
    faces[i] = alpha == 0 ? 1.0 * i / n : (1 + tanh(alpha * (1.0 * i / n - 0.5)) / tanh(alpha / 2)) / 2;
  }
  plenum_poisson_solver* solver;
  plenum_poisson_pencil own;
  const double start = now();
  check(plenum_poisson_create(&solver, (int[]){n, n, n}, faces, faces, faces, "NN,NN,ND", NULL, NULL));
  Timing direct = {now() - start, INFINITY, 1};
  check(plenum_poisson_get_pencil(solver, &own));
  System s = make_system(n, faces, &own);
  double* x = malloc(s.cells * sizeof(double));
  for (int run = 0; run < 3; ++run) {
    for (size_t c = 0; c < s.cells; ++c) x[c] = s.b[c] / s.volumes[c];
    const double begun = now();
    check(plenum_poisson_solve_in_place(solver, x, NULL, 0, -1, NULL));
    direct.solve = fmin(direct.solve, now() - begun);
  }
  check(plenum_poisson_destroy(&solver));
  print_row(&s, alpha, "Plenum", direct, x);

  const char* names[] = {"PFMG, red-black", "CG + PFMG, red-black", "CG + PFMG, Jacobi", "CG + BoomerAMG",
                         "CG + BoomerAMG, aggressive"};
  for (int method = 0; method < 5; ++method) {
    const Copy c = make_copy(&s, method < 3 ? HYPRE_STRUCT : HYPRE_PARCSR);
    const Timing t = method < 3 ? run_pfmg(&c, method < 2 ? 2 : 1, method > 0) : run_boomeramg(&c, method - 3);
    HYPRE_SStructVectorGather(c.vectors[1]);
    HYPRE_SStructVectorGetBoxValues(c.vectors[1], 0, s.lower, s.upper, 0, x);
    destroy_copy(&c);
    print_row(&s, alpha, names[method], t, x);
  }
  double* arrays[] = {faces, x, s.rows, s.volumes, s.b};
  for (int i = 0; i < 5; ++i) free(arrays[i]);
}

int main(int argc, char** argv) {
  if (argc < 3 || atoi(argv[1]) < 2) {
    fprintf(stderr, "Usage: poisson_vs_hypre CELLS ALPHA...\n");
    return 2;
  }
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  HYPRE_Init();
  if (rank == 0) printf("alpha  %-30s%9s%9s%12s%10s\n", "solver", "set-up", "solve", "iterations", "residual");
  for (int i = 2; i < argc; ++i) compare(atoi(argv[1]), atof(argv[i]));
  HYPRE_Finalize();
  check(plenum_poisson_finalize());
  return MPI_Finalize();
}
