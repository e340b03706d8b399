#include <algorithm>
#include <plenum/sparse/detail/recipe.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>

namespace plenum::sparse::detail {
namespace {

/// Sets the properties that a sample of the rows tells well enough.
void sample_couplings(const Matrix& matrix, Properties& properties) {
  const int stride = std::clamp(matrix.rows / 200, 1, 211) | 1;
  enum Sum { fill, asymmetry, coupling, sum_count };
  double sums[sum_count] = {};
  const auto over_diagonal = [&](int row, double value) {
    return matrix.diagonal(row) == 0 ? 0 : std::abs(value / matrix.diagonal(row));
  };
  for (int row = 0; row < matrix.rows; row += std::min(stride, matrix.rows - row)) {
    double uppers = 0;
    double lowers = 0;
    double kept = 0;
    for (int face = matrix.face_starts(row); face < matrix.face_starts(row + 1); ++face) {
      const double upper = over_diagonal(row, matrix.upper(face));
      const double lower = over_diagonal(matrix.neighbours(face), matrix.lower(face));
      uppers += upper;
      lowers += lower;
      kept += upper * lower;
      if (matrix.upper(face) != matrix.lower(face)) sums[asymmetry] += stride * std::abs(upper - lower);
    }
    sums[fill] += stride * (uppers * lowers - kept);
    sums[coupling] += stride * kept;
  }
  for (const Interface& interface : matrix.interfaces) {
    for (std::size_t k = 0; k < interface.rows.size(); ++k)
      sums[fill] += over_diagonal(interface.rows[k], interface.values[k]);
  }
  matrix.comm.reduce(Reduction::sum, sums, sum_count);
  const double rows = std::max(static_cast<double>(matrix.global_rows), 1.0);
  properties.dropped_fill = sums[fill] / rows;
  properties.asymmetry = sums[asymmetry] / rows;
  properties.coupling = sums[coupling] / rows;
}

double spread_of(const Communicator& comm, Shape shape, const double* diagonal) {
  double extremes[2];
  for (const int side : {0, 1}) {
    const double sign = side == 0 ? 1 : -1;
    extremes[side] = max_each(
        "plenum::sparse::spread", shape, KOKKOS_LAMBDA(At at) { return sign * fabs(diagonal[at.i]); });
  }
  comm.reduce(Reduction::max, extremes, 2);
  return extremes[1] < 0 ? extremes[0] / -extremes[1] : HUGE_VAL;
}

/// With values fixed L cells apart, the dominance is near 1 / L, and the least eigenvalue of the scaled matrix near
/// 5 / L^2 from diffusion plus asymmetry / L from convection. DILU's condition number is the dropped fill over that.
bool dilu_may_beat_amg(const Matrix& matrix, const Properties& properties) {
  constexpr GlobalIndex too_few_for_set_up = 2000;
  // AMG costs about twice as much without symmetry.
  const double most_condition = matrix.symmetric ? 20 : 60;
  // Across a strong contrast, DILU can meet the residual and leave smooth errors that coarse levels would remove.
  constexpr double most_spread = 1e3;
  constexpr double least_for_float = 1e-6;
  if (sweeps_by_colours || properties.singular || properties.diagonal_spread > most_spread) return false;
  if (matrix.global_rows <= too_few_for_set_up) return true;
  const double least_eigenvalue = properties.dominance * (5 * properties.dominance + properties.asymmetry);
  return least_eigenvalue > least_for_float && properties.dropped_fill < most_condition * least_eigenvalue;
}

std::vector<Recipe> by_properties(const Matrix& matrix, const Properties& properties) {
  // From here up, errors fade within a few cells, and coarse levels have nothing to do.
  constexpr double dominant = 0.03;
  const Recipe direct{Method::gmres, Preconditioner::direct};
  const Recipe ilu{Method::gmres, Preconditioner::ilu0};
  const Recipe dilu{Method::bicgstab, Preconditioner::dilu};
  const Recipe amg{Method::bicgstab, Preconditioner::amg};
  if (properties.has_zero_diagonal) return {direct, ilu, {Method::gmres, Preconditioner::none}};
  if (matrix.symmetric && !properties.has_mixed_signs) {
    const Recipe definite{Method::cg, Preconditioner::amg};
    if (properties.dominance > 10 * dominant) return {{Method::cg, Preconditioner::jacobi}, definite, direct, ilu};
    return {definite, direct, ilu};
  }
  // With couplings that far outweigh the diagonal, no iteration is likely to work.
  if (properties.coupling > 0.5 && matrix.global_rows <= cheap_to_factorise) return {direct, amg, dilu, ilu};
  if (properties.dominance > dominant) return {dilu, direct, amg, ilu};
  return {amg, direct, dilu, ilu};
}

}  // namespace

Properties examine(const Matrix& matrix, const LduOperator& product, double* row_sums) {
  constexpr double round_off = 1e-13;
  const Shape shape{matrix.rows};
  product.row_sums(row_sums);
  const double* diagonal = product.diagonal();
  enum Count { positive, negative, unbalanced, dominance, counts };
  double sums[counts];
  sum_each(
      "plenum::sparse::examine", shape, counts,
      KOKKOS_LAMBDA(At at) {
        const double d = diagonal[at.i];
        const double sum = row_sums[at.i];
        // Rows that only state a value say nothing of the rest.
        const double share = sum / (d == 0 ? 1 : d);
        const double counted = at.pass == positive ? d : at.pass == negative ? -d : fabs(sum) - round_off * fabs(d);
        const double kept = share < 0.999 ? larger(0.0, share) : 0.0;
        return at.pass == dominance ? kept : counted > 0 ? 1.0 : 0.0;
      },
      sums);
  matrix.comm.reduce(Reduction::sum, sums, counts);
  const auto rows = static_cast<double>(matrix.global_rows);
  Properties properties;
  properties.has_zero_diagonal = sums[positive] + sums[negative] < rows;
  properties.has_mixed_signs = sums[positive] > 0 && sums[negative] > 0;
  properties.singular = sums[unbalanced] == 0;
  properties.dominance = sums[dominance] / std::max(rows, 1.0);
  properties.diagonal_spread = spread_of(matrix.comm, shape, diagonal);
  sample_couplings(matrix, properties);
  return properties;
}

std::vector<Recipe> recipes_for(const Matrix& matrix, const Properties& properties, const Settings& settings) {
  std::vector<Recipe> recipes;
  for (Recipe recipe : by_properties(matrix, properties)) {
    if (settings.method != Method::automatic) recipe.method = settings.method;
    if (settings.preconditioner != Preconditioner::automatic) recipe.preconditioner = settings.preconditioner;
    if (std::find(recipes.begin(), recipes.end(), recipe) == recipes.end()) recipes.push_back(recipe);
  }
  const bool is_free = settings.method == Method::automatic && settings.preconditioner == Preconditioner::automatic &&
                       settings.degree == 0 && settings.reuse == Reuse::automatic;
  if (is_free && recipes[0].preconditioner == Preconditioner::amg && dilu_may_beat_amg(matrix, properties))
    recipes.insert(recipes.begin(), {recipes[0].method, Preconditioner::dilu, true});
  return recipes;
}

}  // namespace plenum::sparse::detail
