/* Solves -u'' = 2 with u = 0 at both ends, from CSR arrays. Differences are exact for its solution, x (length - x). */
#include <math.h>
#include <plenum_sparse.h>
#include <stdio.h>
#include <stdlib.h>

enum { rows = 100 };

static void check(int code) {
  if (code == PLENUM_SUCCESS) return;
  fprintf(stderr, "%s\n", plenum_sparse_last_error());
  exit(code);
}

int main(void) {
  plenum_sparse_settings settings = plenum_sparse_default_settings();
  settings.tolerance = 1e-10;
  plenum_sparse_solver* solver;
  check(plenum_sparse_create(&solver, &settings));
  int rank, ranks;
  check(plenum_sparse_ranks(solver, &rank, &ranks));

  int32_t row_starts[rows + 1] = {0}, columns[3 * rows], entries = 0;
  double values[3 * rows], b[rows], u[rows];
  for (int i = 0; i < rows; ++i) {
    const int row = rank * rows + i;
    for (int column = row - 1; column <= row + 1; ++column) {
      if (column < 0 || column == ranks * rows) continue;
      columns[entries] = column;
      values[entries++] = column == row ? 2 : -1;
    }
    row_starts[i + 1] = entries;
    b[i] = 2;
  }

  plenum_sparse_report report;
  check(plenum_sparse_set_csr32(solver, 0, rows, row_starts, columns, values));
  check(plenum_sparse_solve(solver, b, u, &report));
  check(plenum_sparse_destroy(&solver));
  check(plenum_sparse_finalize());

  const double length = ranks * rows + 1;
  int wrong = 0;
  for (int i = 0; i < rows; ++i) {
    const double x = rank * rows + i + 1;
    wrong += !(fabs(u[i] - x * (length - x)) < 1e-4);
  }
  printf("rank %d: %d iterations, %d wrong values\n", rank, report.iterations, wrong);
  return wrong != 0;
}
