#include <cmath>
#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/vector.hpp>
#include <plenum/sem/element_shapes.hpp>

namespace plenum::sem {

using mesh::operator*;  // NOLINT(misc-unused-using-decls): the check does not see operators

LineBasis::LineBasis(int n)
    : n(n),
      nodes(lobatto_rule(n).points),
      weights(lobatto_rule(n).weights),
      derivative(derivative_matrix(nodes, nodes)),
      barycentric_(n, 1.0) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) barycentric_[i] /= i == j ? 1 : nodes[i] - nodes[j];
  }
}

LineBasis::Values LineBasis::values(double at) const {
  Values result{};
  for (int i = 0; i < n; ++i) {
    if (std::abs(at - nodes[i]) > 1e-13) continue;
    result[i] = 1;
    return result;
  }
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += result[i] = barycentric_[i] / (at - nodes[i]);
  for (int i = 0; i < n; ++i) result[i] /= sum;
  return result;
}

LineBasis::Values LineBasis::slopes(const Values& values) const {
  Values result{};
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n && values[i] != 0; ++j) result[j] += values[i] * derivative[i * n + j];
  }
  return result;
}

double Frame::jacobian() const { return mesh::dot(tangents[0], mesh::cross(tangents[1], tangents[2])); }

Vector3 Frame::gradient(int axis) const {
  return (1 / jacobian()) * mesh::cross(tangents[(axis + 1) % 3], tangents[(axis + 2) % 3]);
}

ElementShapes::ElementShapes(const Space& space)
    : layout(space.layout),
      elements(space.selection.size()),
      basis(layout.n),
      coordinates_(to_host(space.coordinates)) {}

Vector3 ElementShapes::position(int element, int node) const {
  const double* x = &coordinates_[layout.index(element, node)];
  return {x[0], x[layout.points()], layout.dimension == 3 ? x[2 * layout.points()] : 0};
}

Vector3 ElementShapes::reference_of(int node) const {
  Vector3 reference{};
  for (int a = 0; a < layout.dimension; ++a) reference[a] = basis.nodes[layout.position(node, a)];
  return reference;
}

Frame ElementShapes::frame(int element, const Vector3& reference) const {
  std::array<LineBasis::Values, 3> value{{{1}, {1}, {1}}};
  std::array<LineBasis::Values, 3> slope{};
  for (int a = 0; a < layout.dimension; ++a) {
    value[a] = basis.values(reference[a]);
    slope[a] = basis.slopes(value[a]);
  }
  const int n = layout.n;
  Frame frame;
  for (int line = 0; line < layout.nodes() / n; ++line) {
    const int j = line % n;
    const int k = line / n;
    if (value[1][j] == 0 && value[2][k] == 0) continue;
    for (int b = 0; b < layout.dimension; ++b) {
      const double* x = &coordinates_[b * layout.points() + layout.index(element, line * n)];
      double along = 0;
      double change = 0;
      for (int i = 0; i < n; ++i) {
        along += value[0][i] * x[i * kernels::lanes];
        change += slope[0][i] * x[i * kernels::lanes];
      }
      frame.position[b] += along * value[1][j] * value[2][k];
      frame.tangents[0][b] += change * value[1][j] * value[2][k];
      frame.tangents[1][b] += along * slope[1][j] * value[2][k];
      frame.tangents[2][b] += along * value[1][j] * slope[2][k];
    }
  }
  if (layout.dimension == 2) frame.tangents[2] = {0, 0, 1};
  return frame;
}

}  // namespace plenum::sem
