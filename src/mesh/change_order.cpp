#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/change_order.hpp>
#include <plenum/mesh/detail/resample.hpp>

namespace plenum::mesh {

std::vector<double> change_order(int dimension, int from_order, int to_order, std::vector<double> values) {
  if (from_order == to_order) return values;
  const Lattice from{dimension, from_order + 1};
  const Lattice to{dimension, to_order + 1};
  const std::vector<double> matrix = interpolation_matrix(lobatto_rule(from.side).points, lobatto_rule(to.side).points);
  const std::size_t elements = values.size() / from.size();
  std::vector<double> changed(elements * to.size());
  Resampler resampler(from, to);
  for (std::size_t element = 0; element < elements; ++element) {
    resampler.apply({&matrix, &matrix, &matrix}, &values[element * from.size()], &changed[element * to.size()]);
  }
  return changed;
}

}  // namespace plenum::mesh
