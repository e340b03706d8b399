// Heat in a slab that is held at 0 below and loses a given flux above: phi'' = -2, so phi = z (1 - z).
// Face-centred differences are exact for a parabola, on any grid.
#include <cmath>
#include <cstdio>
#include <plenum/core/runtime.hpp>
#include <plenum/poisson/mirrored.hpp>
#include <plenum/poisson/solver.hpp>

int main() {
  namespace poisson = plenum::poisson;
  const plenum::Runtime runtime;
  poisson::Problem problem;
  problem[0].faces = poisson::tanh_faces(32, 2, 0);
  problem[1].faces = poisson::tanh_faces(24, 1, 2);
  problem[2].faces = poisson::tanh_faces(20, 1, 3);
  problem[2].location = poisson::Location::faces;
  poisson::set_boundaries(problem, "PP,NN,DN");
  poisson::Solver solver(plenum::Communicator::world(), problem);

  const poisson::Box box = solver.pencil().box;
  const std::size_t plane = static_cast<std::size_t>(box.count[0]) * box.count[1];
  std::vector<double> values(plane * box.count[2], -2);
  const poisson::Mirrored mirrored(values.data(), values.size());  // a copy only on a GPU
  const poisson::Field field = poisson::packed(mirrored.data(), box);
  const std::vector<double>& z = problem[2].faces;
  solver.add_boundary_value(field, 2, 1, 1 - z[19] - z[20]);  // the slope in the middle of the last cell
  solver.solve_in_place(field);
  mirrored.copy_back(values.data());

  int wrong = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t face = box.first[2] + i / plane + 1;
    if (face < 20 && !(std::abs(values[i] - z[face] * (1 - z[face])) < 1e-13)) ++wrong;
  }
  std::printf("%s: %d wrong values\n", to_string(solver.plan()).c_str(), wrong);
  return wrong == 0 ? 0 : 1;
}
