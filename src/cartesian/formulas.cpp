#include <fmt/core.h>

#include <plenum/cartesian/formulas.hpp>
#include <plenum/cartesian/ghosts.hpp>
#include <plenum/core/errors.hpp>
#include <utility>

namespace plenum::cartesian {

void pack_at(const Layout& layout, const Range& range, const double* field, Location from, Location to,
             double* packed) {
  const Index up = to != from && to != centres ? layout.stride[to] : 0;
  const Index down = to != from && from != centres ? layout.stride[from] : 0;
  for_cells(
      "plenum::cartesian::pack_at", layout, range, KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        const double* here = field + cell.at;
        packed[range.packed(cell)] = ((here[0] + here[up]) + (here[-down] + here[up - down])) / 4;
      });
}

Index Formulas::capacity(const Range& padded) {
  constexpr Index worth_a_launch = on_gpu ? 1 << 22 : 1 << 14;
  const Index x = padded.count(0);
  const Index y = padded.count(1);
  const Index z = padded.count(2);
  // A flat z has no ghosts, and so no layers.
  return std::max({std::min(worth_a_launch, x * y * z), z > 1 ? x * y : 0, y * z, z * x});
}

Formulas::Formulas(const Block& block) : block_(block), batches_(batches_of(block.owned)) {
  const Index most = capacity(block.padded);
  for (Array<double>& axis : coordinates_) axis = allocate<double>("plenum::cartesian::coordinates", most);
  temperature_ = allocate<double>("plenum::cartesian::formula_temperature", most);
  values_ = allocate<double>("plenum::cartesian::formula_values", most);
}

std::vector<Range> Formulas::batches_of(const Range& range) const {
  std::vector<Range> batches;
  if (range.size() == 0) return batches;
  const int axis = range.count(2) > 1 ? 2 : 1;
  const auto layers = static_cast<int>(capacity(block_.padded) / range.layer(axis, 0).size());
  for (int first = range.first[axis]; first < range.end[axis]; first += layers) {
    Range& batch = batches.emplace_back(range);
    batch.first[axis] = first;
    batch.end[axis] = std::min(first + layers, range.end[axis]);
  }
  return batches;
}

expression::Points Formulas::locate(const Range& range, Location location, const double* temperature) {
  expression::Points points = locate(range, {location == 0, location == 1, location == 2});
  if (temperature == nullptr) return points;
  pack_at(block_.layout, range, temperature, centres, location, temperature_.data());
  points.temperature = temperature_.data();
  return points;
}

expression::Points Formulas::locate(const Range& range, const std::array<bool, 3>& on_faces) {
  const auto positions = [&](int axis) { return block_.layout.along(axis, on_faces[axis] ? axis : centres).position; };
  const Components to{{coordinates_[0].data(), coordinates_[1].data(), coordinates_[2].data()}};
  const double* x = positions(0);
  const double* y = positions(1);
  const double* z = positions(2);
  for_cells(
      "plenum::cartesian::locate", block_.layout, range, KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        const Index place = range.packed(cell);
        to[0][place] = x[cell.index[0]];
        to[1][place] = y[cell.index[1]];
        to[2][place] = z[cell.index[2]];
      });
  return {static_cast<std::size_t>(range.size()), to[0], to[1], to[2]};
}

void Formulas::evaluate(const Formula& formula, const Range& range, Location location, double time, double* packed) {
  formula.evaluator.evaluate(locate(range, location), time, packed);
  check(formula.what, packed, range.size(), time);
}

bool Formulas::fill_rows(const Formula& formula, const Range& range, Location location, double time, double* field,
                         const double* packed_temperature) {
  const Layout& layout = block_.layout;
  expression::Lattice lattice{{}, {}, values_.data(), range.count(0), range.layer(2, 0).size(), packed_temperature};
  for (int axis = 0; axis < 3; ++axis) {
    lattice.count[axis] = range.count(axis);
    lattice.positions[axis] = layout.along(axis, location).position + range.first[axis];
  }
  if (field != nullptr) {
    lattice.values = field + range.first[1] * layout.stride[1] + range.first[2] * layout.stride[2];
    lattice.stride_y = layout.stride[1];
    lattice.stride_z = layout.stride[2];
  }
  return formula.by_rows.evaluate(lattice, time);
}

void Formulas::fill(const Formula& formula, Location location, double time, double* field, const double* temperature) {
  const bool is_heated = temperature != nullptr && formula.expression.depends_on(expression::Variable::temperature);
  if (field != nullptr && !is_heated && fill_rows(formula, block_.owned, location, time, field, nullptr)) return;
  for (const Range& batch : batches_) {
    if (is_heated) pack_at(block_.layout, batch, temperature, centres, location, temperature_.data());
    if (fill_rows(formula, batch, location, time, field, is_heated ? temperature_.data() : nullptr)) continue;
    if (field != nullptr) pack(block_.layout, batch, field, values_.data());
    locate(batch, location);
    check(formula.what, values_.data(), batch.size(), time);
  }
}

void Formulas::check(const std::string& what, const double* packed, Index count, double time) {
  if (!fault_.empty()) return;
  const double from_end = max_each(
      "plenum::cartesian::check", {count},
      KOKKOS_LAMBDA(At at) { return magnitude(packed[at.i]) < HUGE_VAL ? 0.0 : static_cast<double>(count - at.i); });
  if (from_end <= 0) return;
  const auto coordinate = [&](int axis) {
    return to_host(coordinates_[axis].data() + count - static_cast<Index>(from_end), 1).front();
  };
  fault_ = fmt::format("{} is not a finite number at x = {:.6g}, y = {:.6g}, z = {:.6g}, t = {:.6g}", what,
                       coordinate(0), coordinate(1), coordinate(2), time);
}

void Formulas::raise_faults(bool is_input) {
  block_.comm.agree([&] {
    if (fault_.empty()) return;
    if (is_input) throw InputError(std::exchange(fault_, {}));
    throw ComputationError(std::exchange(fault_, {}));
  });
}

}  // namespace plenum::cartesian
