// The coarse matrix P^T A P. The symbolic phase finds its pattern once; the numeric one serves any A of one pattern.
#pragma once
#include <plenum/sparse/detail/prolongator.hpp>

namespace plenum::sparse::detail {

class GalerkinProduct {
 public:
  /// The symbolic phase, which yields the first values on its way. Collective.
  GalerkinProduct(const Csr& matrix, Prolongator prolongator);

  /// The numeric phase alone. Collective. Parts of other ranks' rows travel while this rank's own are multiplied.
  void update(const Csr& matrix) const;

  [[nodiscard]] const Operator& result() const { return *result_; }

  /// P^T, without the rows of fine ghosts.
  Csr restriction;

 private:
  Prolongator prolongator_;
  /// This rank's rows and its parts of other ranks', in the columns of the prolongator.
  Csr own_rows_;
  Csr foreign_rows_;
  std::optional<ExchangePlan> plan_;
  /// Where each value that arrives is added.
  std::vector<Index> arrivals_;
  std::optional<Operator> result_;
};

}  // namespace plenum::sparse::detail
