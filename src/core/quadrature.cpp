#include <cmath>
#include <plenum/core/quadrature.hpp>

namespace plenum {
namespace {

// Extended precision leaves every stored double correctly rounded, or nearly.
using Wide = long double;
constexpr Wide pi = 3.14159265358979323846264338327950288L;
constexpr int newton_steps = 12;

struct Legendre {
  Wide value = 1;
  Wide slope = 0;
};

Legendre legendre(int degree, Wide x) {
  Legendre now;
  Wide before = 0;
  for (int k = 0; k < degree; ++k) {
    const Legendre next{((2 * k + 1) * x * now.value - k * before) / (k + 1), x * now.slope + (k + 1) * now.value};
    before = now.value;
    now = next;
  }
  return now;
}

// Kernels rely on exact mirror symmetry.
void set_mirrored(Quadrature& rule, int index, Wide point, Wide weight) {
  const int mirror = static_cast<int>(rule.points.size()) - 1 - index;
  rule.points[mirror] = static_cast<double>(-point);
  rule.points[index] = mirror == index ? 0.0 : static_cast<double>(point);
  rule.weights[index] = rule.weights[mirror] = static_cast<double>(weight);
}

std::vector<double> lagrange_table(const std::vector<double>& nodes, const std::vector<double>& points, bool slopes) {
  std::vector<double> table;
  table.reserve(nodes.size() * points.size());
  for (const Wide x : points) {
    for (std::size_t j = 0; j < nodes.size(); ++j) {
      Wide value = 1;
      Wide slope = 0;
      for (std::size_t k = 0; k < nodes.size(); ++k) {
        if (k == j) continue;
        const Wide gap = Wide{nodes[j]} - nodes[k];
        slope = (slope * (x - nodes[k]) + value) / gap;
        value *= (x - nodes[k]) / gap;
      }
      table.push_back(static_cast<double>(slopes ? slope : value));
    }
  }
  return table;
}

}  // namespace

Quadrature lobatto_rule(int count) {
  const int degree = count - 1;
  Quadrature rule{std::vector<double>(count), std::vector<double>(count)};
  for (int i = 0; 2 * i < count; ++i) {
    Wide x = -std::cos(pi * i / degree);
    for (int step = 0; step < newton_steps; ++step) {
      const Legendre p = legendre(degree, x);
      x += (1 - x * x) * p.slope / (degree * count * p.value);
    }
    const Wide value = legendre(degree, x).value;
    set_mirrored(rule, i, x, 2 / (degree * count * value * value));
  }
  return rule;
}

Quadrature gauss_rule(int count) {
  Quadrature rule{std::vector<double>(count), std::vector<double>(count)};
  for (int i = 0; 2 * i < count; ++i) {
    Wide x = -std::cos(pi * (i + 0.75L) / (count + 0.5L));
    for (int step = 0; step < newton_steps; ++step) {
      const Legendre p = legendre(count, x);
      x -= p.value / p.slope;
    }
    const Wide slope = legendre(count, x).slope;
    set_mirrored(rule, i, x, 2 / ((1 - x * x) * slope * slope));
  }
  return rule;
}

std::vector<double> interpolation_matrix(const std::vector<double>& nodes, const std::vector<double>& points) {
  return lagrange_table(nodes, points, false);
}

std::vector<double> derivative_matrix(const std::vector<double>& nodes, const std::vector<double>& points) {
  return lagrange_table(nodes, points, true);
}

}  // namespace plenum
