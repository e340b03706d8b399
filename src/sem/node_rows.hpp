// Numbers the free nodes of a layout as the rows of a sparse matrix.
#pragma once
#include <plenum/sem/constraints.hpp>
#include <plenum/sparse/assembly.hpp>

namespace plenum::sem {

class NodeRows {
 public:
  /// `gather_scatter` must outlive the rows.
  NodeRows(const Space& space, const Layout& layout, const GatherScatter& gather_scatter,
           const std::vector<bool>& fixed_boundaries);

  /// Notes an entry between two points of the layout, unless either is fixed. Entries add.
  void put(Index row, Index column, double value);
  [[nodiscard]] bool same_node(Index first, Index second) const { return numbers_[first] == numbers_[second]; }
  /// The matrix of the entries noted since the last call. Collective.
  [[nodiscard]] sparse::Matrix assemble(sparse::Mirror mirror);

  /// Calls solve(right side, solution) on the rows of r, in device memory. x is zero at fixed nodes.
  template <class T>
  void solve(const T* r, T* x, const std::function<void(const double*, double*)>& solve) const;

 private:
  Communicator comm_;
  Shape shape_;
  const GatherScatter& gather_scatter_;
  std::vector<double> numbers_;
  /// The copy of a node that stands for each of this rank's rows.
  Array<LocalIndex> places_;
  Array<double> right_side_;
  Array<double> solution_;
  struct Entries {
    std::vector<GlobalIndex> rows;
    std::vector<GlobalIndex> columns;
    std::vector<double> values;
  } entries_;
};

}  // namespace plenum::sem
