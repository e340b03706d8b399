// Evaluates formulas on the grid. It holds coordinates for only a few planes at a time.
#pragma once
#include <plenum/cartesian/block.hpp>
#include <plenum/expression/evaluator.hpp>
#include <plenum/expression/lattice.hpp>

namespace plenum::cartesian {

struct Formula {
  Formula(std::string what, const expression::Expression& expression)
      : what(std::move(what)), evaluator(expression), by_rows(expression), expression(expression) {}

  /// For messages: "the force".
  std::string what;
  expression::Evaluator evaluator;
  expression::LatticeEvaluator by_rows;
  expression::Expression expression;
};

class Formulas {
 public:
  explicit Formulas(const Block& block);

  /// The most points that it takes at once, which is at least any padded layer.
  static Index capacity(const Range& padded);
  /// They cover the owned cells, in order.
  [[nodiscard]] const std::vector<Range>& batches() const { return batches_; }
  /// The same for any range: a few planes each, or a few rows where there is one plane.
  [[nodiscard]] std::vector<Range> batches_of(const Range& range) const;

  /// Packed, and valid until the next call. `temperature` is a field, or null.
  expression::Points locate(const Range& range, Location location, const double* temperature = nullptr);
  /// The same for points that lie on the faces along some axes, and at the centres along the others.
  expression::Points locate(const Range& range, const std::array<bool, 3>& on_faces);
  void evaluate(const Formula& formula, const Range& range, Location location, double time, double* packed);
  /// Sets the owned cells of a field, unless that is null.
  void fill(const Formula& formula, Location location, double time, double* field, const double* temperature = nullptr);

  /// Notes the first of these values, at the points last located, that is not finite.
  void check(const std::string& what, const double* packed, Index count, double time);
  /// Collective. Throws what was noted: an InputError if `is_input`, and else a ComputationError.
  void raise_faults(bool is_input);

 private:
  /// Into `field`, or values_ if that is null. Returns whether all values are finite.
  bool fill_rows(const Formula& formula, const Range& range, Location location, double time, double* field,
                 const double* packed_temperature);

  const Block& block_;
  std::vector<Range> batches_;
  std::array<Array<double>, 3> coordinates_;
  Array<double> temperature_;
  Array<double> values_;
  std::string fault_;
};

/// Packs a field that lies at `from`, averaged to the points of `range` at `to`.
void pack_at(const Layout& layout, const Range& range, const double* field, Location from, Location to, double* packed);

}  // namespace plenum::cartesian
