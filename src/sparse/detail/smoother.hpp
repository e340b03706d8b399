// One level's matrix in float, and Chebyshev smoothing with it.
#pragma once
#include <plenum/sparse/detail/sliced_matrix.hpp>

namespace plenum::sparse::detail {

/// The matrix is kept as its off-diagonal entries and its row sums, and applied to differences. Rounding to float then
/// changes each coupling by a part in ten million, and leaves nearly constant vectors as cheap as they were.
struct FloatRows {
  /// The arrays of a matrix of the same pattern, to write over; or empty.
  struct Room {
    HostSlices::Room slices;
    HostArray<float> row_sums;
    HostArray<float> weights;
  };

  /// The diagonal must be positive.
  explicit FloatRows(const RowSource& matrix, const Room& room = {});

  int rows;
  HostSlices couplings;
  HostArray<float> row_sums;
  /// One over the sum of each row's magnitudes. No eigenvalue of that times A exceeds 1.
  HostArray<float> weights;
};

class Smoother {
 public:
  /// `spare` is room for ghosts that others will put after b and x.
  Smoother(const FloatRows& matrix, const Ghosts& ghosts, int spare);
  /// Call once, before anything but set_values().
  void allocate_vectors();
  /// For a matrix of the same pattern. What it returns is valid until the next call.
  FloatRows set_values(const RowSource& matrix);

  /// From now on, a run of steps starts with one exchange, or none from zero. As in an l1 smoother, the couplings to
  /// other ranks also join the diagonal, which keeps it convergent however strong they are.
  void keep_steps_local(const Operator& matrix);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] float* b() const { return b_.data(); }
  /// Smoothing moves it, so ask again afterwards.
  [[nodiscard]] float* x() const { return x_.data(); }
  /// `degree` steps towards A x = b.
  void smooth_from_zero(int degree);
  void smooth(int degree, int first_step = 0);
  /// b - A x, valid until the next smoothing.
  const float* residual();
  /// y = A x, for vectors of vector_size(). It overwrites the ghosts of x.
  void multiply(float* x, float* y) const;
  [[nodiscard]] Index vector_size() const { return vector_size_; }

 private:
  void take_values(const FloatRows& matrix);
  template <class Finish>
  void sweep(float* x, const Finish& finish, bool exchanges = true) const;
  void begin_local_steps(bool from_zero);

  int rows_;
  Index vector_size_;
  Halo<float> halo_;
  /// On a CPU, the same arrays as the next three.
  FloatRows::Room room_;
  SlicedMatrix couplings_;
  Array<float> row_sums_;
  Array<float> weights_;
  Array<float> b_;
  Array<float> x_;
  Array<float> previous_;
  struct LocalProblem {
    int ghosts;
    /// The magnitudes of each row's couplings to other ranks.
    Array<float> outward;
    Array<float> row_sums;
    Array<float> b;
  };
  std::optional<LocalProblem> local_;
};

}  // namespace plenum::sparse::detail
