/* The potential between plates at 1 and 3, with no charge: phi = 1 + 2 y, for which differences are exact. */
#include <math.h>
#include <plenum_poisson.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 16 };

static void check(int code) {
  if (code == PLENUM_SUCCESS) return;
  fprintf(stderr, "%s\n", plenum_poisson_last_error());
  exit(code);
}

int main(void) {
  const int cells[3] = {n, n, n};
  double faces[n + 1];
  for (int i = 0; i <= n; ++i) faces[i] = pow(1.0 * i / n, 2);
  plenum_poisson_solver* solver;
  check(plenum_poisson_create(&solver, cells, faces, faces, faces, "NN,DD,PP", NULL, NULL));
  plenum_poisson_pencil own;
  check(plenum_poisson_get_pencil(solver, &own));

  static double f[n * n * n], phi[n * n * n];
  plenum_poisson_report report;
  check(plenum_poisson_add_boundary_values(solver, f, NULL, 1, 0, 1.0, NULL));
  check(plenum_poisson_add_boundary_values(solver, f, NULL, 1, 1, 3.0, NULL));
  check(plenum_poisson_solve(solver, f, phi, NULL, 0.0, &report));
  check(plenum_poisson_destroy(&solver));
  check(plenum_poisson_finalize());

  int wrong = 0;
  for (int i = 0; i < own.count[0] * own.count[1] * own.count[2]; ++i) {
    const int j = own.offset[1] + i / own.count[0] % own.count[1];
    wrong += !(fabs(phi[i] - (1 + faces[j] + faces[j + 1])) < 1e-13);
  }
  printf("residual %.1e, %d wrong values\n", report.residual, wrong);
  return wrong != 0;
}
