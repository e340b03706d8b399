#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <plenum/core/errors.hpp>
#include <plenum/poisson/chain.hpp>
#include <plenum/poisson/detail/block.hpp>
#include <plenum/poisson/problem.hpp>

namespace plenum::poisson {
namespace {

// Squares and cubes of widths, and their inverses, must stay finite.
constexpr double widest = 1e50;

void check_faces(const std::vector<double>& faces, char name) {
  if (faces.size() < 2) throw InputError(fmt::format("{} needs at least 2 faces, but has {}", name, faces.size()));
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (!std::isfinite(faces[i])) throw InputError(fmt::format("face {} of {} is {}: not finite", i, name, faces[i]));
    if (i == 0) continue;
    const double width = faces[i] - faces[i - 1];
    if (width <= 0) {
      throw InputError(fmt::format("the faces of {} must increase, but face {} is at {} and face {} at {}", name, i - 1,
                                   faces[i - 1], i, faces[i]));
    }
    if (width > widest || width < 1 / widest) {
      throw InputError(fmt::format("cell {} of {} is {} wide: choose units in which widths are between {} and {}",
                                   i - 1, name, width, 1 / widest, widest));
    }
  }
}

void check_ends(const Axis& axis, char name) {
  if (axis.periodic() != (axis.boundaries[1] == Boundary::periodic)) {
    throw InputError(fmt::format("{} is periodic at one end only: make both ends periodic, or neither", name));
  }
}

}  // namespace

void check(const Problem& problem) {
  for (int axis = 0; axis < 3; ++axis) {
    check_faces(problem[axis].faces, detail::axis_names[axis]);
    check_ends(problem[axis], detail::axis_names[axis]);
  }
}

std::vector<double> cell_widths(const std::vector<double>& faces) {
  if (faces.size() < 2) return {};
  const std::size_t n = faces.size() - 1;
  std::vector<double> widths(n);
  for (std::size_t i = 0; i < n; ++i) widths[i] = faces[i + 1] - faces[i];
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * (std::abs(faces[0]) + std::abs(faces[n]));
  const auto same = [&](double a, double b) { return std::abs(a - b) <= std::min(rounding, 1e-9 * a); };
  const double mean = (faces[n] - faces[0]) / static_cast<double>(n);
  if (std::all_of(widths.begin(), widths.end(), [&](double width) { return same(width, mean); })) {
    std::fill(widths.begin(), widths.end(), mean);
  } else if (std::equal(widths.begin(), widths.end(), widths.rbegin(), same)) {
    for (std::size_t i = 0; i < n / 2; ++i) widths[i] = widths[n - 1 - i] = (widths[i] + widths[n - 1 - i]) / 2;
  }
  return widths;
}

std::vector<double> tanh_faces(int cells, double length, double alpha) {
  if (cells < 1) throw InputError(fmt::format("an axis needs at least 1 cell, not {}", cells));
  std::vector<double> faces(cells + 1);
  for (int i = (cells + 1) / 2; i <= cells; ++i) {
    const double s = (2.0 * i - cells) / cells;
    faces[i] = length * (1 + (std::abs(alpha) < 1e-8 ? s : std::tanh(alpha * s / 2) / std::tanh(alpha / 2))) / 2;
    faces[cells - i] = length - faces[i];  // an exact difference, so the widths mirror exactly
  }
  return faces;
}

void set_boundaries(Problem& problem, const std::string& letters) {
  std::string text;
  for (const char letter : letters) {
    if (!std::isspace(letter, std::locale::classic())) text += std::toupper(letter, std::locale::classic());
  }
  const std::string known = "PDN";  // in the order of Boundary
  bool valid = text.size() == 8;
  for (std::size_t i = 0; valid && i < text.size(); ++i) {
    valid = i % 3 == 2 ? text[i] == ',' : known.find(text[i]) != std::string::npos;
  }
  if (!valid) {
    throw InputError(fmt::format(
        "the boundaries '{}' should be three pairs of P (periodic), D (Dirichlet) or N (Neumann), such as NN,PP,DN",
        letters));
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1})
      problem[axis].boundaries[side] = static_cast<Boundary>(known.find(text[3 * axis + side]));
    check_ends(problem[axis], detail::axis_names[axis]);
  }
}

Chain chain_of(const Axis& axis) {
  const std::vector<double> widths = cell_widths(axis.faces);
  const int cells = axis.cells();
  const int n = axis.unknowns();
  Chain chain{std::vector<double>(n), std::vector<double>(n + 1), axis.periodic()};
  const auto across_face = [&](int face) { return (widths[(face + cells - 1) % cells] + widths[face % cells]) / 2; };
  const bool centred = axis.location == Location::centres;
  for (int i = 0; i < n; ++i) chain.masses[i] = centred ? widths[i] : across_face(i + 1);
  for (int i = 0; i <= n; ++i) chain.links[i] = 1 / (centred ? across_face(i) : widths[i % cells]);
  for (const int side : {0, 1}) {
    double& link = chain.links[side * n];
    if (axis.boundaries[side] == Boundary::neumann) link = 0;
    if (axis.boundaries[side] == Boundary::dirichlet && centred) link = 2 / widths[side * (n - 1)];
  }
  return chain;
}

}  // namespace plenum::poisson
