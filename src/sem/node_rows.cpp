#include <numeric>
#include <plenum/sem/node_rows.hpp>

namespace plenum::sem {
namespace {

constexpr double no_row = -1;

// Of all copies of each free node, the last.
std::vector<LocalIndex> representatives(const Space& space, const Layout& layout, const GatherScatter& gather_scatter,
                                        const std::vector<bool>& fixed_boundaries) {
  const auto fixed =
      rank_nodes(layout, gather_scatter, space.boundary_faces, {fixed_boundaries.begin(), fixed_boundaries.end()});
  std::vector<double> copies(layout.points());
  std::iota(copies.begin(), copies.end(), static_cast<double>(space.comm.sum_before(layout.points())));
  const std::vector<double> last = gather_scatter.maxima(copies);
  std::vector<LocalIndex> places;
  for (Index i = 0; i < layout.points(); ++i) {
    if (last[i] == copies[i] && fixed[i] == 0 && layout.element_of(i) < space.selection.size()) places.push_back(i);
  }
  return places;
}

}  // namespace

NodeRows::NodeRows(const Space& space, const Layout& layout, const GatherScatter& gather_scatter,
                   const std::vector<bool>& fixed_boundaries)
    : comm_(space.comm), shape_(layout.shape()), gather_scatter_(gather_scatter), numbers_(layout.points(), no_row) {
  const std::vector<LocalIndex> places = representatives(space, layout, gather_scatter, fixed_boundaries);
  GlobalIndex next = comm_.sum_before(static_cast<GlobalIndex>(places.size()));
  for (const LocalIndex place : places) numbers_[place] = static_cast<double>(next++);
  numbers_ = gather_scatter.maxima(numbers_);
  places_ = to_device("plenum::sem::row_places", places);
  right_side_ = allocate<double>("plenum::sem::row_right_side", places.size());
  solution_ = allocate<double>("plenum::sem::row_solution", places.size());
}

void NodeRows::put(Index row, Index column, double value) {
  if (numbers_[row] == no_row || numbers_[column] == no_row) return;
  entries_.rows.push_back(static_cast<GlobalIndex>(numbers_[row]));
  entries_.columns.push_back(static_cast<GlobalIndex>(numbers_[column]));
  entries_.values.push_back(value);
}

sparse::Matrix NodeRows::assemble(sparse::Mirror mirror) {
  const auto [rows, columns, values] = std::exchange(entries_, {});
  return sparse::from_coo(comm_, static_cast<int>(places_.size()),
                          sparse::CooArrays<GlobalIndex>{static_cast<std::int64_t>(values.size()), rows.data(),
                                                         columns.data(), values.data(), 0, mirror});
}

template <class T>
void NodeRows::solve(const T* r, T* x, const std::function<void(const double*, double*)>& solve) const {
  const Shape rows{static_cast<Index>(places_.size())};
  const LocalIndex* places = places_.data();
  double* right_side = right_side_.data();
  double* solution = solution_.data();
  for_each(
      "plenum::sem::to_rows", rows, KOKKOS_LAMBDA(At at) { right_side[at.i] = r[places[at.i]]; });
  solve(right_side, solution);
  fill(shape_, T{0}, x);
  for_each(
      "plenum::sem::from_rows", rows, KOKKOS_LAMBDA(At at) { x[places[at.i]] = static_cast<T>(solution[at.i]); });
  gather_scatter_.sum(1, x);
}

template void NodeRows::solve(const float*, float*, const std::function<void(const double*, double*)>&) const;
template void NodeRows::solve(const double*, double*, const std::function<void(const double*, double*)>&) const;

}  // namespace plenum::sem
