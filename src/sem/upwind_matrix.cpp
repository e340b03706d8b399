#include <cmath>
#include <plenum/core/quadrature.hpp>
#include <plenum/sem/upwind_matrix.hpp>

namespace plenum::sem {
namespace {

std::vector<double> on_host(Coefficient coefficient, Index points) {
  if (coefficient.field == nullptr) return std::vector<double>(points, coefficient.constant);
  std::vector<double> values = to_host(coefficient.field, points);
  for (double& value : values) value *= coefficient.constant;
  return values;
}

// How strongly a node is tied to a neighbour that `flow` leaves it for (Scharfetter and Gummel, 1969).
double coupling(double conductance, double flow) {
  const double peclet = flow / conductance;
  return std::abs(peclet) < 1e-8 ? conductance : flow / std::expm1(peclet);
}

/// Conductivity and the flow of heat capacity along one reference axis, per reference area, at each point.
struct AxisFields {
  std::vector<double> conductivity;
  std::vector<double> flow;
};

AxisFields fields_along(int axis, const ScalarFields& scalar, const kernels::NodalGeometry& geometry,
                        Index fluid_points, const std::vector<double>& velocity) {
  const Index points = scalar.space->points();
  const int dimension = scalar.space->dimension();
  AxisFields fields{to_host(geometry.stiffness.data() + axis * points, points), std::vector<double>(points)};
  const std::vector<double> conductivity = on_host(scalar.conductivity, points);
  const std::vector<double> capacity = on_host(scalar.capacity, points);
  for (Index i = 0; i < points; ++i) fields.conductivity[i] *= conductivity[i];
  for (int b = 0; b < dimension; ++b) {
    const std::vector<double> metric = to_host(geometry.metrics.data() + (axis * dimension + b) * points, points);
    for (Index i = 0; i < std::min(points, fluid_points); ++i)
      fields.flow[i] += capacity[i] * metric[i] * velocity[b * fluid_points + i];
  }
  return fields;
}

void put_lines(const Space& space, int axis, const AxisFields& fields, std::vector<double>& diagonal, NodeRows& rows) {
  const Layout& layout = space.layout;
  // Flow that circulates would leave the matrix nearly singular, and its own solve slow.
  constexpr double leak = 1e-3;
  const auto [positions, weights] = lobatto_rule(layout.n);
  for (int node = 0; node < layout.nodes(); ++node) {
    const int along = layout.position(node, axis);
    if (along == layout.n - 1) continue;
    double half_area = 0.5 / weights[along];
    for (int a = 0; a < layout.dimension; ++a) half_area *= weights[layout.position(node, a)];
    for (int element = 0; element < space.selection.size(); ++element) {
      const Index i = layout.index(element, node);
      const Index j = layout.index(element, node + layout.stride(axis));
      const double conductance =
          half_area * (fields.conductivity[i] + fields.conductivity[j]) / (positions[along + 1] - positions[along]);
      const double flow = half_area * (fields.flow[i] + fields.flow[j]);
      const auto tie = [&](Index row, Index column, double strength) {
        rows.put(row, column, -strength);
        diagonal[row] += strength + leak * std::abs(flow);
      };
      tie(i, j, coupling(conductance, flow));
      tie(j, i, coupling(conductance, -flow));
    }
  }
}

}  // namespace

sparse::Matrix upwind_matrix(const ScalarFields& scalar, const double* reaction, const Space& fluid,
                             const double* velocity, NodeRows& rows) {
  const Space& space = *scalar.space;
  const kernels::NodalGeometry geometry(space.layout, space.coordinates.data());
  const std::vector<double> speeds = to_host(velocity, fluid.vector().size());
  const std::vector<double> mass = to_host(space.mass);
  std::vector<double> diagonal = to_host(reaction, space.points());
  for (Index i = 0; i < space.points(); ++i) diagonal[i] *= mass[i];
  for (int axis = 0; axis < space.dimension(); ++axis) {
    put_lines(space, axis, fields_along(axis, scalar, geometry, fluid.points(), speeds), diagonal, rows);
  }
  for (Index i = 0; i < space.points(); ++i) rows.put(i, i, diagonal[i]);
  return rows.assemble(sparse::Mirror::none);
}

}  // namespace plenum::sem
