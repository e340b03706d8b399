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

Index Formulas::capacity(const poisson::Box& box) {
  constexpr Index worth_a_launch = on_gpu ? 1 << 22 : 1 << 14;
  const Index x = box.count[0] + 2;
  const Index y = box.count[1] + 2;
  const Index z = box.count[2] + 2;
  return std::max({std::min(worth_a_launch, x * y * z), x * y, y * z, z * x});
}

Formulas::Formulas(const Block& block) : block_(block) {
  const Index most = capacity(block.pencil.box);
  for (Array<double>& axis : coordinates_) axis = allocate<double>("plenum::cartesian::coordinates", most);
  temperature_ = allocate<double>("plenum::cartesian::formula_temperature", most);
  values_ = allocate<double>("plenum::cartesian::formula_values", most);
  const auto planes = static_cast<int>(most / block.owned.layer(2, 0).size());
  for (int k = 0; k < block.owned.end[2]; k += planes) {
    Range& batch = batches_.emplace_back(block.owned);
    batch.first[2] = k;
    batch.end[2] = std::min(k + planes, block.owned.end[2]);
  }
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

void Formulas::evaluate(const Formula& formula, const Range& range, Location location, double time, double* packed,
                        const double* temperature) {
  formula.evaluator.evaluate(locate(range, location, temperature), time, packed);
  check(formula.what, packed, range.size(), time);
}

void Formulas::fill(const Formula& formula, Location location, double time, double* field, const double* temperature) {
  for (const Range& batch : batches_) {
    evaluate(formula, batch, location, time, values_.data(), temperature);
    if (field != nullptr) unpack(block_.layout, batch, values_.data(), field);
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
