#include "plenum_poisson.h"

#include <algorithm>
#include <plenum/core/bindings/calls.hpp>
#include <plenum/poisson/mirrored.hpp>
#include <plenum/poisson/solver.hpp>

struct plenum_poisson_solver {
  plenum::Communicator comm;
  plenum::poisson::Solver solver;
  bool device_arrays;
  std::string plan = to_string(solver.plan());
};

namespace plenum::poisson {
namespace {

using namespace bindings;

struct Grid {
  const int* cells;
  std::array<const double*, 3> faces;
  const char* boundaries;
};

std::vector<double> faces_from_c(int cells, const double* faces) {
  require(faces != nullptr, "an array of faces is null");
  require(cells > 0, "every axis needs at least 1 cell");
  return {faces, faces + cells + 1};
}

Problem from_c(const Grid& grid, const plenum_poisson_settings& given) {
  require(grid.cells != nullptr && grid.boundaries != nullptr, "cells or boundaries is null");
  Problem problem;
  for (int axis = 0; axis < 3; ++axis) {
    problem[axis].faces = faces_from_c(grid.cells[axis], grid.faces[axis]);
    if (given.on_faces[axis] != 0) problem[axis].location = Location::faces;
  }
  set_boundaries(problem, grid.boundaries);
  return problem;
}

int create(plenum_poisson_solver** result, std::optional<int> handle, const Grid& grid, const char* plan,
           const plenum_poisson_settings* chosen) {
  return guarded([&] {
    if (result != nullptr) *result = nullptr;
    const plenum_poisson_settings given = chosen == nullptr ? plenum_poisson_default_settings() : *chosen;
    const Communicator comm = start(handle);
    Problem problem;
    Settings settings;
    comm.agree([&] {
      require(result != nullptr, "the place for the solver is null");
      problem = from_c(grid, given);
      settings.plan = parse_plan(plan == nullptr ? "" : plan);
    });
    settings.tolerance = given.tolerance;
    settings.timed = given.timed != 0;
    settings.mixed_precision = given.mixed_precision != 0;
    settings.remove_mean = given.remove_mean != 0;
    *result = new plenum_poisson_solver{comm, Solver(comm, problem, settings), given.device_arrays != 0};
    count_solvers(1);
  });
}

void check_array(const double* values, const int* halo) {
  require(values != nullptr, "an array is null");
  require(halo == nullptr || *std::min_element(halo, halo + 3) >= 0, "a halo cannot be negative");
}

/// A caller's array with its halo.
class Given {
 public:
  Given(const plenum_poisson_solver& solver, const double* values, const int* halo) : mirrored_(values, 0) {
    std::array<std::int64_t, 4> strides{1};
    std::int64_t first = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t layers = halo == nullptr ? 0 : halo[axis];
      first += layers * strides[axis];
      strides[axis + 1] = strides[axis] * (solver.solver.pencil().box.count[axis] + 2 * layers);
    }
    if (!solver.device_arrays) mirrored_ = Mirrored(values, strides[3]);
    field_ = {mirrored_.data() + first, strides[1], strides[2]};
  }

  [[nodiscard]] Field field() const { return field_; }
  void copy_back(double* values) const { mirrored_.copy_back(values); }

 private:
  Mirrored mirrored_;
  Field field_;
};

}  // namespace
}  // namespace plenum::poisson

using namespace plenum::poisson;

plenum_poisson_settings plenum_poisson_default_settings() {
  const Settings settings;
  return {settings.tolerance,           {0, 0, 0}, settings.timed ? 1 : 0, settings.mixed_precision ? 1 : 0,
          settings.remove_mean ? 1 : 0, 0};
}

int plenum_poisson_create(plenum_poisson_solver** solver, const int cells[3], const double* x, const double* y,
                          const double* z, const char* boundaries, const char* plan,
                          const plenum_poisson_settings* settings) {
  return create(solver, std::nullopt, {cells, {x, y, z}, boundaries}, plan, settings);
}

int plenum_poisson_create_on(plenum_poisson_solver** solver, int communicator, const int cells[3], const double* x,
                             const double* y, const double* z, const char* boundaries, const char* plan,
                             const plenum_poisson_settings* settings) {
  return create(solver, communicator, {cells, {x, y, z}, boundaries}, plan, settings);
}

int plenum_poisson_destroy(plenum_poisson_solver** solver) { return destroy(solver); }

int plenum_poisson_finalize() { return finalize(); }

int plenum_poisson_get_pencil(const plenum_poisson_solver* solver, plenum_poisson_pencil* pencil) {
  return guarded(solver, [&] {
    require(pencil != nullptr, "the place for the pencil is null");
    const Pencil& own = solver->solver.pencil();
    for (int axis = 0; axis < 3; ++axis) {
      pencil->offset[axis] = own.box.first[axis];
      pencil->count[axis] = own.box.count[axis];
      std::copy_n(own.neighbours[axis].begin(), 2, pencil->neighbours[axis]);
    }
  });
}

const char* plenum_poisson_plan(const plenum_poisson_solver* solver) {
  return solver == nullptr ? "" : solver->plan.c_str();
}

int plenum_poisson_cell_widths(int cells, const double* faces, double* widths) {
  return guarded([&] {
    check_array(widths, nullptr);
    const std::vector<double> found = cell_widths(faces_from_c(cells, faces));
    std::copy(found.begin(), found.end(), widths);
  });
}

int plenum_poisson_add_boundary_values(const plenum_poisson_solver* solver, double* source, const int halo[3], int axis,
                                       int side, double factor, const double* values) {
  return guarded(solver, [&] {
    check_array(source, halo);
    const bool copied = values != nullptr && !solver->device_arrays;
    std::size_t count = copied ? 1 : 0;
    for (int other = 0; other < 3; ++other) count *= other == axis ? 1 : solver->solver.pencil().box.count[other];
    const Given given(*solver, source, halo);
    const Mirrored sides(values, axis >= 0 && axis < 3 ? count : 0);
    solver->solver.add_boundary_values(given.field(), axis, side, sides.data(), factor);
    given.copy_back(source);
  });
}

int plenum_poisson_solve_in_place(plenum_poisson_solver* solver, double* values, const int halo[3], double shift,
                                  double scale, double* mean) {
  return guarded(solver, [&] {
    solver->comm.agree([&] { check_array(values, halo); });
    const Given given(*solver, values, halo);
    const double removed = solver->solver.solve_in_place(given.field(), shift, scale);
    given.copy_back(values);
    if (mean != nullptr) *mean = removed;
  });
}

int plenum_poisson_solve(plenum_poisson_solver* solver, const double* source, double* solution, const int halo[3],
                         double shift, plenum_poisson_report* report) {
  if (report != nullptr) *report = {};
  return guarded(solver, [&] {
    solver->comm.agree([&] {
      check_array(source, halo);
      check_array(solution, halo);
    });
    const Given f(*solver, source, halo);
    const Given phi(*solver, solution, halo);
    const Report solved = solver->solver.solve(f.field(), phi.field(), shift);
    phi.copy_back(solution);
    if (report != nullptr) *report = {solved.residual, solved.backward_error, solved.source_mean, solved.refinements};
  });
}

const char* plenum_poisson_last_error() { return last_error(); }
