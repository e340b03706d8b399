// One-dimensional quadrature rules and Lagrange bases on [-1, 1].
#pragma once
#include <vector>

namespace plenum {

struct Quadrature {
  std::vector<double> points;
  std::vector<double> weights;
};

/// Gauss-Lobatto-Legendre rule with `count` >= 2 points, which include both ends.
Quadrature lobatto_rule(int count);
/// Gauss-Legendre rule with `count` >= 1 points.
Quadrature gauss_rule(int count);

/// Entry [i * nodes.size() + j] is the Lagrange polynomial of node j at point i.
std::vector<double> interpolation_matrix(const std::vector<double>& nodes, const std::vector<double>& points);
/// The same for the polynomials' derivatives.
std::vector<double> derivative_matrix(const std::vector<double>& nodes, const std::vector<double>& points);

}  // namespace plenum
