// BiCGStab and CG with DILU on a CPU, by Eisenstat's trick (Saad, Iterative Methods, 2nd ed., section 9.2.2). With rows
// divided by their pivots, A = (I + L) + K + (I + U) + R, where K is diagonal and R joins threads and ranks. It solves
// with (I + L)^-1 A (I + U)^-1, which takes v to t + (I + L)^-1 (v + K t + R t), for t = (I + U)^-1 v: two sweeps, and
// no product with A. If A is symmetric, so is that operator in the inner product that has the pivots as weights.
#include <plenum/core/errors.hpp>
#include <plenum/krylov/bicgstab.hpp>
#include <plenum/krylov/flexible_cg.hpp>
#include <plenum/sparse/detail/factorisations.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>

#ifndef PLENUM_COLOURED_SWEEPS
#include <plenum/sparse/detail/triangular_slices.hpp>
#ifdef __SSE__
#include <xmmintrin.h>
#endif
#endif

namespace plenum::sparse::detail {

#ifdef PLENUM_COLOURED_SWEEPS

std::unique_ptr<Iteration> make_float_dilu(const Matrix& /*matrix*/, const LduOperator& /*product*/,
                                           Method /*method*/) {
  return nullptr;
}

#else

namespace {

/// A sweep makes a local source decay through the subnormal numbers, which are very slow on some x86 CPUs.
class FlushToZero {
#ifdef __SSE__
 public:
  FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(mode_); }

 private:
  unsigned mode_ = _MM_GET_FLUSH_ZERO_MODE();
#endif
};

int in_whole_slices(int rows) { return (rows + slice_lanes - 1) / slice_lanes * slice_lanes; }

void add_terms(const std::vector<FloatTerm>& terms, const float* x, float* y) {
  for (const FloatTerm& term : terms) y[term.row] += term.value * x[term.column];
}

/// By how much to reduce the residual in one call. Float is good for five digits, so more are shared among calls.
double reduction_to_ask(double wanted) {
  constexpr double reach = 1e-5;
  // The norm that the iteration sees is not quite the true one.
  constexpr double margin = 0.5;
  if (margin * wanted >= reach) return std::min(margin * wanted, 0.1);
  return std::max(reach, std::min(std::sqrt(margin * wanted), 1e-4));
}

class FloatDilu final : public Iteration {
 public:
  FloatDilu(const Matrix& matrix, const LduOperator& product, Method method)
      : method_(method),
        space_{matrix.comm, {in_whole_slices(matrix.rows)}, {}},
        split_{matrix.rows, in_whole_slices(host_parts(matrix.rows).length)},
        diagonal_(matrix.diagonal),
        inverse_pivots_(eliminate(matrix, split_, Updates::diagonal)),
        vectors_(allocate_host<float>("plenum::sparse::dilu", vector_count * stride())),
        halo_(product.ghosts),
        ghost_values_(product.ghosts.size()) {
    for (int part = 0; part < split_.count(); ++part)
      parts_.push_back({{matrix, split_.begin(part), split_.end(part)}, {}, {}});
    std::vector<std::vector<FloatTerm> > crossing(parts_.size());
    const double* inverses = inverse_pivots_.data();
    for_each_part("plenum::sparse::slices::fill", split_,
                  [&](int part, int, int) { parts_[part].triangles.fill(matrix, inverses, crossing[part]); });
    const double* diagonal = matrix.diagonal.data();
    set_rows(vector(middle), [=](Index row) { return diagonal[row] * inverses[row] - 2; });
    for (const std::vector<FloatTerm>& terms : crossing) {
      for (const FloatTerm& term : terms) parts_[term.row / split_.length].crossing.push_back(term);
    }
    product.ghosts.for_each_entry(matrix, [&](int row, int ghost, double value) {
      parts_[row / split_.length].remote.push_back({row, ghost, static_cast<float>(value * inverses[row])});
    });
    if (method == Method::cg) set_weights(diagonal);
    const auto ratio = [=](At at) { return -std::abs(diagonal[at.i] * inverses[at.i]); };
    if (max_each("plenum::sparse::dilu::ratios", {split_.rows}, ratio) < -0.5) inverse_pivots_ = {};
  }

  krylov::Result improve(double* r, double size, double* x, const krylov::Stopping& stop) override {
    if (krylov::Result result; !result.continues(size, stop)) return result;
    const double scale = load_residual(r);
    fill(space_.shape, 0.0F, vector(solution));
    const krylov::Stopping relative{reduction_to_ask(stop.target / size), stop.max_iterations};
    const krylov::Result inner = method_ == Method::cg ? by_cg(relative) : by_bicgstab(relative);
    if (!krylov::is_worth_resuming(inner) || size * inner.residual < 10 * stop.target) curvature_ = 0;
    if (std::isfinite(inner.residual)) add_solution(scale, x);
    return {inner.outcome, inner.iterations, size, size * inner.residual};
  }

 private:
  /// `middle` is K. The last of BiCGStab's work vectors, which it does not use, is the sweeps' scratch.
  enum Vector { middle, residual, solution, work, scratch = work + krylov::bicgstab_work_vectors - 1, vector_count };
  /// CG's use of the others.
  static constexpr int direction = work, image = work + 1, weights = work + 2;

  struct Part {
    SlicedTriangles triangles;
    std::vector<FloatTerm> crossing;
    std::vector<FloatTerm> remote;
  };

  [[nodiscard]] Index stride() const { return space_.size(); }
  [[nodiscard]] float* vector(int which) const { return vectors_.data() + which * stride(); }

  template <class Body>
  void on_parts(const char* label, const Body& body) const {
    for_each_part(label, split_, [&](int part, int, int) {
      [[maybe_unused]] const FlushToZero mode;
      body(parts_[part]);
    });
  }

  template <class Value>
  void set_rows(float* to, const Value& value) const {
    for_each("plenum::sparse::dilu::to_float", {split_.rows},
             [=](At at) { to[at.i] = static_cast<float>(value(at.i)); });
    std::fill(to + split_.rows, to + space_.size(), 0.0F);
  }

  void set_weights(const double* diagonal) const {
    const double* inverses = inverse_pivots_.data();
    double extremes[] = {
        max_each("plenum::sparse::dilu::signs", {split_.rows}, [=](At at) { return -inverses[at.i] * diagonal[at.i]; }),
        max_each("plenum::sparse::dilu::largest", {split_.rows}, [=](At at) { return std::abs(diagonal[at.i]); })};
    space_.comm.reduce(Reduction::max, extremes, 2);
    if (extremes[0] > 0) throw ComputationError("A pivot has lost the sign of its diagonal");
    set_rows(vector(weights), [=, largest = extremes[1]](Index row) { return 1 / std::abs(inverses[row] * largest); });
  }

  /// These two take and return residuals that are relative to the first.
  krylov::Result by_bicgstab(const krylov::Stopping& stop) {
    const double first = space_.norm(vector(residual));
    const auto A = [this](const float* v, float* out) { apply(v, out); };
    krylov::Result result = krylov::bicgstab(space_, A, krylov::Unpreconditioned{}, vector(residual), vector(solution),
                                             vector(work), {first * stop.target, stop.max_iterations});
    result.residual /= first;
    return result;
  }

  krylov::Result by_cg(const krylov::Stopping& stop) {
    const krylov::VectorSpace<float> space{space_.comm, space_.shape, vector(weights)};
    const double first = space.norm(vector(residual));
    const auto A = [this](const float* v) { return apply(v, vector(image)), vector(image); };
    const auto identity = [](const float* r, double /*norm*/) { return r; };
    krylov::CgVectors<float> vectors{
        vector(residual), vector(direction), vector(solution), 1, curvature_ != 0 ? vector(image) : nullptr,
        curvature_};
    krylov::Result result =
        krylov::flexible_cg(space, A, identity, vectors, first, {first * stop.target, stop.max_iterations});
    curvature_ = vectors.curvature;
    result.residual /= first;
    return result;
  }

  /// Returns the number that it was divided by, to bring it into the range of float.
  double load_residual(const double* r) const {
    const double* inverses = inverse_pivots_.data();
    if (inverse_pivots_.size() > 0) return load_scaled([=](Index row) { return r[row] * inverses[row]; });
    return load_scaled([r, K = vector(middle), diagonal = diagonal_.data()](Index row) {
      return r[row] * (K[row] + 2.0) / diagonal[row];
    });
  }

  template <class Value>
  double load_scaled(const Value& value) const {
    const double scale = space_.comm.max(
        max_each("plenum::sparse::dilu::scale", {split_.rows}, [=](At at) { return std::abs(value(at.i)); }));
    float* w = vector(residual);
    set_rows(w, [=, factor = 1 / scale](Index row) { return value(row) * factor; });
    on_parts("plenum::sparse::dilu::residual", [w](const Part& part) {
      part.triangles.solve_lower(w, [w](Index row, SliceValues solved) { store_slice(solved, w + row); });
    });
    return scale;
  }

  void add_solution(double scale, double* x) const {
    float* y = vector(solution);
    on_parts("plenum::sparse::dilu::solution",
             [y](const Part& part) { part.triangles.solve_upper(y, y, [](Index, SliceValues, SliceValues) {}); });
    add({split_.rows}, scale, y, x);
  }

  void apply(const float* v, float* out) {
    const float* K = vector(middle);
    float* w = vector(scratch);
    on_parts("plenum::sparse::dilu::up", [=](const Part& part) {
      part.triangles.solve_upper(v, out, [=](Index row, SliceValues given, SliceValues t) {
        store_slice(given + load_slice(K + row) * t, w + row);
      });
    });
    float* ghosts = ghost_values_.data();
    halo_.start(out, ghosts);
    on_parts("plenum::sparse::dilu::crossing", [=](const Part& part) { add_terms(part.crossing, out, w); });
    halo_.finish();
    on_parts("plenum::sparse::dilu::down", [=](const Part& part) {
      add_terms(part.remote, ghosts, w);
      part.triangles.solve_lower(
          w, [=](Index row, SliceValues value) { store_slice(load_slice(out + row) + value, out + row); });
    });
  }

  Method method_;
  /// Of CG's last direction, if the last call left digits for the next.
  double curvature_ = 0;
  krylov::PlainSpace<float> space_;
  Parts split_;
  HostArray<double> diagonal_;
  /// Empty if K and the diagonal give them to the precision of float, as they usually do.
  HostArray<double> inverse_pivots_;
  HostArray<float> vectors_;
  std::vector<Part> parts_;
  Halo<float> halo_;
  std::vector<float> ghost_values_;
};

}  // namespace

std::unique_ptr<Iteration> make_float_dilu(const Matrix& matrix, const LduOperator& product, Method method) {
  return std::make_unique<FloatDilu>(matrix, product, method);
}

#endif

}  // namespace plenum::sparse::detail
