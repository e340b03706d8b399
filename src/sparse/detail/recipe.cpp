#include <algorithm>
#include <plenum/sparse/detail/recipe.hpp>

namespace plenum::sparse::detail {
namespace {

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
  if (properties.dominance > dominant) return {dilu, direct, amg, ilu};
  return {amg, direct, dilu, ilu};
}

}  // namespace

Properties examine(const Matrix& matrix, const LduOperator& product, double* ones, double* row_sums) {
  constexpr double round_off = 1e-13;
  const Shape shape{matrix.rows};
  fill(shape, 1.0, ones);
  product(ones, row_sums);
  const double* diagonal = product.diagonal();
  enum Count { positive, negative, unbalanced, dominance, counts };
  double sums[counts];
  sum_each(
      "plenum::sparse::examine", shape, counts,
      KOKKOS_LAMBDA(At at) {
        const double d = diagonal[at.i];
        if (at.pass == positive) return d > 0 ? 1.0 : 0.0;
        if (at.pass == negative) return d < 0 ? 1.0 : 0.0;
        if (at.pass == unbalanced) return fabs(row_sums[at.i]) > round_off * fabs(d) ? 1.0 : 0.0;
        // Rows that only state a value say nothing of the rest.
        const double share = row_sums[at.i] / (d == 0 ? 1 : d);
        return share > 0 && share < 0.999 ? share : 0.0;
      },
      sums);
  matrix.comm.reduce(Reduction::sum, sums, counts);
  const auto rows = static_cast<double>(matrix.global_rows);
  return {sums[positive] + sums[negative]<rows, sums[positive]> 0 && sums[negative] > 0, sums[unbalanced] == 0,
          sums[dominance] / std::max(rows, 1.0)};
}

std::vector<Recipe> recipes_for(const Matrix& matrix, const Properties& properties, const Settings& settings) {
  std::vector<Recipe> recipes;
  for (Recipe recipe : by_properties(matrix, properties)) {
    if (settings.method != Method::automatic) recipe.method = settings.method;
    if (settings.preconditioner != Preconditioner::automatic) recipe.preconditioner = settings.preconditioner;
    if (std::find(recipes.begin(), recipes.end(), recipe) == recipes.end()) recipes.push_back(recipe);
  }
  return recipes;
}

}  // namespace plenum::sparse::detail
