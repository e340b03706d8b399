#include <cmath>
#include <plenum/core/rank_groups.hpp>
#include <plenum/krylov/bicgstab.hpp>
#include <plenum/krylov/flexible_cg.hpp>
#include <plenum/sparse/amg.hpp>
#include <plenum/sparse/detail/dense_inverse.hpp>
#include <plenum/sparse/detail/galerkin.hpp>
#include <plenum/sparse/detail/plain_coarsening.hpp>
#include <stdexcept>

namespace plenum::sparse {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)
using Region = SlicedMatrix::Region;

constexpr GlobalIndex dense_rows = 150;
constexpr GlobalIndex plain_rows_per_rank = 3000;

/// Only every so many ranks hold a level's rows.
class Holders {
 public:
  explicit Holders(int ranks) : ranks_(ranks) {}

  /// Below 1500 rows, a rank's messages cost more than its arithmetic, and its edges spoil the aggregates.
  void plan_for(GlobalIndex rows) {
    constexpr GlobalIndex least_rows_per_rank = 1500;
    while (planned() > 1 && rows > 0 && rows < least_rows_per_rank * planned()) planned_stride_ *= 2;
  }
  void plan_half() { planned_stride_ *= planned() > 1 ? 2 : 1; }
  [[nodiscard]] bool must_move() const { return stride_ < planned_stride_; }
  /// Takes one stage of the move, and returns the new stride.
  int move() { return stride_ = std::min(planned_stride_, fan_in * stride_); }

 private:
  [[nodiscard]] int planned() const { return (ranks_ + planned_stride_ - 1) / planned_stride_; }

  int ranks_;
  int stride_ = 1;
  int planned_stride_ = 1;
};

/// Plans the next level's holders too. None if coarsening gains nothing.
std::optional<Prolongator> coarsen(const Operator& matrix, GlobalIndex rows, Holders& holders) {
  Prolongator prolongator = make_prolongator(matrix, diagonal_of(matrix.csr).data());
  const GlobalIndex coarse_rows = prolongator.global_coarse_rows;
  if (coarse_rows == 0) return std::nullopt;
  // Coarsening stalls where the strong couplings run between ranks.
  if (2 * coarse_rows > rows) holders.plan_half();
  holders.plan_for(coarse_rows);
  if (10 * coarse_rows > 9 * rows && !holders.must_move()) return std::nullopt;
  return prolongator;
}

/// Whether an exchange takes longer than a smoothing step, on a network whose latency is that of 200 rows. Collective.
bool waits_for_messages(const Operator& level) {
  constexpr int rows_per_message = 200;
  std::int64_t most[2] = {static_cast<std::int64_t>(level.ghosts.neighbours.size()), level.csr.rows};
  level.ghosts.comm.reduce(Reduction::max, most, 2);
  return most[0] >= fan_in && most[0] * rows_per_message > most[1];
}

/// Names a stretch of work for Kokkos's profiling tools.
struct Profiled {
  explicit Profiled(const char* name) { Kokkos::Profiling::pushRegion(name); }
  Profiled(const Profiled&) = delete;
  Profiled& operator=(const Profiled&) = delete;
  ~Profiled() { Kokkos::Profiling::popRegion(); }
};

struct Store {
  float* out;
  KOKKOS_FUNCTION void operator()(Index row, float sum) const { out[row] = sum; }
};

struct Add {
  float* out;
  KOKKOS_FUNCTION void operator()(Index row, float sum) const { out[row] += sum; }
};

/// The way to the next level and back, by a smoothed prolongator.
struct Transfer {
  Transfer(const Prolongator& prolongator, const Csr& transpose) : halo(prolongator.ghosts) {
    const int coarse_rows = prolongator.columns.own();
    restriction = SlicedMatrix(HostSlices({CsrRows(transpose), coarse_rows, transpose.width, true}));
    prolongation =
        SlicedMatrix(HostSlices({CsrRows(prolongator.csr), transpose.width, coarse_rows, false, transpose.rows}));
  }

  void restrict_to(const Smoother& coarse, const float* residual) const {
    restriction.sweep<false>(Region::outer, residual, Store{coarse.b()});
    halo.start_sum(coarse.b() + padded(coarse.rows()));
    restriction.sweep<false>(Region::inner, residual, Store{coarse.b()});
    halo.finish_sum(coarse.b());
  }

  void prolong_from(const Smoother& coarse, float* x) const {
    float* ghosts = coarse.x() + padded(coarse.rows());
    halo.start(coarse.x(), ghosts);
    prolongation.sweep<false>(Region::inner, coarse.x(), Add{x});
    halo.finish();
    prolongation.sweep<false>(Region::outer, coarse.x(), Add{x});
  }

  Halo<float> halo;
  SlicedMatrix restriction;
  SlicedMatrix prolongation;
};

/// How to scale a matrix so that its rows are positive and comparable, and near 1.
struct Scaling {
  double overall = 1;
  bool is_by_row = false;
  HostArray<double> by_row;
};

Scaling choose_scaling(const Matrix& matrix) {
  enum Count { rows, negative, faces, lopsided, exponents, counts };
  double sums[counts] = {};
  sums[rows] = matrix.rows;
  for (int row = 0; row < matrix.rows; ++row) sums[negative] += matrix.diagonal(row) < 0 ? 1 : 0;
  constexpr int sample = 16;
  for (int row = 0; row < matrix.rows; row += sample) {
    if (matrix.diagonal(row) != 0)
      sums[exponents] += std::min(sample, matrix.rows - row) * std::ilogb(matrix.diagonal(row));
  }
  // Rows multiplied by arbitrary factors show as faces whose two entries are far apart, in both directions.
  for (int face = 0; !matrix.symmetric && face < matrix.faces(); ++face) {
    const auto [small, large] = std::minmax({std::abs(matrix.upper(face)), std::abs(matrix.lower(face))});
    sums[faces] += 1;
    sums[lopsided] += small > 0 && large > 30 * small ? 1 : 0;
  }
  matrix.comm.reduce(Reduction::sum, sums, counts);
  const bool mixed_signs = sums[negative] > 0 && sums[negative] < sums[rows];
  const bool equilibrate = sums[lopsided] > 0;
  Scaling scaling;
  if (!equilibrate) scaling.overall = std::exp2(-std::round(sums[exponents] / std::max(sums[rows], 1.0)));
  if (!mixed_signs && !equilibrate) {
    if (sums[negative] > 0) scaling.overall = -scaling.overall;
    return scaling;
  }
  scaling.is_by_row = true;
  scaling.by_row = allocate_host<double>("plenum::sparse::row_scales", matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) {
    const double diagonal = matrix.diagonal(row);
    scaling.by_row(row) = equilibrate && diagonal != 0 ? 1 / diagonal : std::copysign(1.0, diagonal);
  }
  return scaling;
}

void load(int rows, double scale, const double* row_scales, const double* r, float* b) {
  if (row_scales == nullptr) return assign({rows}, scale, r, b);
  for_each(
      "plenum::sparse::scale_rows", {rows},
      KOKKOS_LAMBDA(At at) { b[at.i] = static_cast<float>(scale * row_scales[at.i] * r[at.i]); });
}

/// For a residual that is scaled from `size` to 1. The float matrix differs from the true one by a part in ten million
/// of each flux, which can be a few hundred times the right-hand side.
krylov::Stopping within_float(const krylov::Stopping& stop, double size) {
  constexpr double reach = 3e-5;
  const double wanted = stop.target / size;
  return {wanted >= reach ? wanted : std::max(reach, 0.3 * std::sqrt(wanted)), stop.max_iterations};
}

}  // namespace

/// It leads to the next by `plain` or by `transfer`, unless it is the last.
struct Amg::Level {
  Level(const FloatRows& matrix, const Ghosts& ghosts, int spare) : smoother(matrix, ghosts, spare) {}

  void invert(const Csr& matrix) {
    inverse.emplace(HostSlices({CsrRows(dense_inverse(matrix)), matrix.rows, matrix.rows}));
  }

  Smoother smoother;
  std::optional<PlainCoarsening> plain;
  std::optional<Transfer> transfer;
  /// Kept only for refresh().
  std::optional<GalerkinProduct> product;
  /// On the last level, if that is small and on one rank.
  std::optional<SlicedMatrix> inverse;
  /// The multiple of `degree` that it smooths by. With 0, the next level has the same rows on fewer ranks.
  int smoothing = 1;
};

Amg::Amg(const Matrix& matrix, const Options& options) : options_(options) {
  const Profiled region("AMG set-up");
  const Communicator& comm = matrix.comm;
  if (options.local_steps && options.refreshable) throw std::logic_error("local steps cannot be refreshed");
  const Scaling scaling = choose_scaling(matrix);
  scale_ = coarse_scale_ = scaling.overall;
  row_scales_ = on_device(scaling.by_row);
  scales_rows_ = scaling.is_by_row;
  Operator current{{}, Ghosts(matrix)};
  const auto given = [&] { return LduRows(matrix, current.ghosts, scale_, scaling.by_row.data()); };
  GlobalIndex rows = matrix.global_rows;
  if (options.max_levels == 1 || (options.plain_first_level && rows >= plain_rows_per_rank * comm.size())) {
    const FloatRows finest(given());
    Level& level = levels_.emplace_back(finest, current.ghosts, 0);
    if (options.max_levels > 1) current = level.plain.emplace(finest, current.ghosts).product(finest);
    rows = comm.sum(GlobalIndex{current.csr.rows});
    if (rows == 0) level.plain.reset();
    if (level.plain && !options.refreshable) level.plain->end_products();
  } else {
    current.csr = given().whole();
  }
  Holders holders(comm.size());
  holders.plan_for(rows);
  for (int spare = 0; rows > 0 || levels_.empty();) {
    const bool moves = holders.must_move();
    const bool is_dense = !moves && rows <= dense_rows && comm.max(current.ghosts.size()) == 0;
    std::optional<Prolongator> prolongator;
    if (moves) {
      prolongator = make_gathering(current, holders.move());
    } else if (!is_dense && levels() + 1 < options.max_levels) {
      prolongator = coarsen(current, rows, holders);
    }
    std::optional<GalerkinProduct> product;
    if (prolongator) product.emplace(current.csr, *prolongator);
    Level& level = levels_.emplace_back(FloatRows(CsrRows(current.csr)), current.ghosts, spare);
    // Deep levels cost next to nothing, and smoothing them well keeps the iterations from growing with their number.
    level.smoothing = moves ? 0 : levels() <= 2 ? 1 : 2;
    if (options.local_steps && !moves && waits_for_messages(current)) level.smoother.keep_steps_local(current);
    if (is_dense) level.invert(current.csr);
    if (!prolongator) break;
    current = product->result();
    level.transfer.emplace(*prolongator, product->restriction);
    if (options.refreshable) level.product = std::move(product);
    rows = prolongator->global_coarse_rows;
    spare = prolongator->ghosts.size();
  }
  // Only now, when set-up has given its memory back.
  for (Level& level : levels_) level.smoother.allocate_vectors();
}

Amg::~Amg() = default;

int Amg::levels() const {
  const auto smooths = [](const Level& level) { return level.smoothing > 0; };
  return static_cast<int>(std::count_if(levels_.begin(), levels_.end(), smooths));
}

void Amg::refresh(const Matrix& matrix) {
  if (!options_.refreshable) throw std::logic_error("this hierarchy was not built to be refreshed");
  const Scaling scaling = choose_scaling(matrix);
  scale_ = coarse_scale_ = scaling.overall;
  row_scales_ = on_device(scaling.by_row);
  scales_rows_ = scaling.is_by_row;
  const auto given = [&] { return LduRows(matrix, Ghosts(matrix), scale_, scaling.by_row.data()); };
  auto level = levels_.begin();
  Csr current;
  if (level->transfer || level->inverse) {
    current = given().whole();
  } else {
    const FloatRows finest = level->smoother.set_values(given());
    if (level->plain) current = level->plain->product(finest).csr;
    ++level;
  }
  for (; level != levels_.end(); ++level) {
    level->smoother.set_values(CsrRows(current));
    if (level->inverse) level->invert(current);
    if (!level->transfer) break;
    level->product.value().update(current);
    current = level->product->result().csr;
  }
}

void Amg::refresh_finest(const Matrix& matrix, double growth) {
  scale_ = coarse_scale_ / growth;
  levels_.front().smoother.set_values(LduRows(matrix, Ghosts(matrix), scale_, nullptr));
}

void Amg::cycle(std::size_t depth) {
  Level& level = levels_[depth];
  Smoother& smoother = level.smoother;
  if (level.inverse) return level.inverse->sweep<false>(Region::inner, smoother.b(), Store{smoother.x()});
  const int steps = level.smoothing * degree;
  steps > 0 ? smoother.smooth_from_zero(steps) : fill({padded(smoother.rows())}, 0.0F, smoother.x());
  if (depth + 1 == levels_.size()) return;
  const Smoother& coarse = levels_[depth + 1].smoother;
  if (level.plain) level.plain->restrict_to(coarse.b(), smoother.residual());
  if (level.transfer) level.transfer->restrict_to(coarse, steps > 0 ? smoother.residual() : smoother.b());
  cycle(depth + 1);
  if (level.plain) level.plain->prolong_from(coarse.x(), smoother.x());
  if (level.transfer) level.transfer->prolong_from(coarse, smoother.x());
  smoother.smooth(steps);
}

krylov::Result Amg::solve_by_cg(const Communicator& comm, const double* r, double size, double* x,
                                const krylov::Stopping& stop, bool resume) {
  const Profiled region("AMG with CG");
  Smoother& finest = levels_.front().smoother;
  const Shape shape{finest.rows()};
  assign(shape, 1 / size, r, finest.b());
  krylov::CgVectors<float, double> vectors{finest.b(), directions(2), x, size * scale_};
  float* product = vectors.p + finest.vector_size();
  if (resume && curvature_ != 0) {
    vectors.Ap = product;
    vectors.curvature = curvature_;
  }
  const auto A = [&](float* p) {
    finest.multiply(p, product);
    return product;
  };
  const auto M = [&](const float* /*r*/, double /*norm*/) {
    cycle(0);
    return finest.x();
  };
  krylov::Result result =
      krylov::flexible_cg(krylov::PlainSpace<float>{comm, shape, {}}, A, M, vectors, 1, within_float(stop, size));
  result.residual *= size;
  curvature_ = krylov::is_worth_resuming(result) ? vectors.curvature : 0;
  return result;
}

krylov::Result Amg::solve_by_bicgstab(const Communicator& comm, const double* r, double size, double* x,
                                      const krylov::Stopping& stop) {
  const Profiled region("AMG with BiCGStab");
  Smoother& finest = levels_.front().smoother;
  const Shape shape{finest.rows()};
  const Index stride = finest.vector_size();
  float* residual = directions(1 + krylov::bicgstab_work_vectors);
  assign(shape, 1 / size, r, residual);
  const auto M = [&](const float* in, float* out) {
    assign(shape, 1, in, finest.b());
    cycle(0);
    assign(shape, 1, finest.x(), out);
  };
  // It is only ever given what the cycle has just made.
  const auto A = [&](const float* /*z*/, float* out) { finest.multiply(finest.x(), out); };
  krylov::Result result = krylov::bicgstab(krylov::PlainSpace<float>{comm, shape, {}}, A, M, residual,
                                           krylov::ScaledSolution<double>{x, size * scale_}, residual + stride, stride,
                                           within_float(stop, size));
  result.residual *= size;
  return result;
}

float* Amg::directions(int count) {
  const std::size_t size = count * levels_.front().smoother.vector_size();
  if (directions_.size() != size) directions_ = allocate<float>("plenum::sparse::direction", size);
  return directions_.data();
}

void Amg::apply(const double* r, double size, double* z) {
  const Profiled region("AMG cycle");
  const Smoother& finest = levels_.front().smoother;
  load(finest.rows(), 1 / size, row_scales_.size() > 0 ? row_scales_.data() : nullptr, r, finest.b());
  cycle(0);
  assign({finest.rows()}, size * scale_, finest.x(), z);
}

}  // namespace plenum::sparse
