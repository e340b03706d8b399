#include <algorithm>
#include <plenum/sparse/detail/halo.hpp>

namespace plenum::sparse::detail {
namespace {

std::vector<RowId> interface_columns(const Matrix& matrix) {
  std::vector<RowId> ids;
  for (const Interface& interface : matrix.interfaces) {
    for (std::size_t k = 0; k < interface.columns.size(); ++k) ids.push_back(column_id(interface, k));
  }
  return ids;
}

std::vector<ExchangePlan::Neighbour> reversed(std::vector<ExchangePlan::Neighbour> neighbours) {
  for (auto& neighbour : neighbours) std::swap(neighbour.send_count, neighbour.receive_count);
  return neighbours;
}

}  // namespace

Ghosts::Ghosts(const Communicator& comm, std::vector<RowId> wanted) : comm(comm), ids(std::move(wanted)) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  Mail<int> requests;
  for (const RowId id : ids) requests[rank_of(id)].push_back(row_of(id));
  const Mail<int> asked = comm.deliver(requests);
  for (const auto& [rank, rows] : asked) lent.insert(lent.end(), rows.begin(), rows.end());
  neighbours = neighbours_of(asked, requests);
}

Ghosts::Ghosts(const Matrix& matrix) : Ghosts(matrix.comm, interface_columns(matrix)) {}

int Ghosts::index_of(RowId id) const {
  return static_cast<int>(std::lower_bound(ids.begin(), ids.end(), id) - ids.begin());
}

template <class T>
Halo<T>::Halo(const Ghosts& ghosts)
    : outward_(ghosts.comm, ghosts.neighbours),
      inward_(ghosts.comm, reversed(ghosts.neighbours)),
      neighbours_(ghosts.neighbours),
      lent_(to_device("plenum::sparse::lent", ghosts.lent)),
      lent_values_("plenum::sparse::lent_values", ghosts.lent.size()),
      staged_lent_(Kokkos::create_mirror_view(lent_values_)),
      staged_ghosts_("plenum::sparse::staged_ghosts", on_gpu ? ghosts.size() : 0) {}

template <class T>
void Halo<T>::start(const T* own, T* ghost_values) const {
  if (outward_.empty()) return;
  const int* rows = lent_.data();
  T* values = lent_values_.data();
  for_each(
      "plenum::sparse::halo::pack", {static_cast<Index>(lent_.size())},
      KOKKOS_LAMBDA(At at) { values[at.i] = own[rows[at.i]]; });
  Kokkos::deep_copy(staged_lent_, lent_values_);
  outward_.start(staged_lent_.data(), on_gpu ? staged_ghosts_.data() : ghost_values, sizeof(T));
}

template <class T>
void Halo<T>::finish(T* ghost_values) const {
  if (outward_.empty()) return;
  outward_.finish();
  if (on_gpu) Kokkos::deep_copy(Array<T>(ghost_values, staged_ghosts_.size()), staged_ghosts_);
}

template <class T>
void Halo<T>::start_sum(const T* ghost_values) const {
  if (inward_.empty()) return;
  if (on_gpu) Kokkos::deep_copy(staged_ghosts_, Array<const T>(ghost_values, staged_ghosts_.size()));
  inward_.start(on_gpu ? staged_ghosts_.data() : ghost_values, staged_lent_.data(), sizeof(T));
}

// One neighbour at a time, because several may hold the same row.
template <class T>
void Halo<T>::finish_sum(T* own) const {
  if (inward_.empty()) return;
  inward_.finish();
  Kokkos::deep_copy(lent_values_, staged_lent_);
  const int* rows = lent_.data();
  const T* values = lent_values_.data();
  for (const ExchangePlan::Neighbour& neighbour : neighbours_) {
    for_each(
        "plenum::sparse::halo::sum", {neighbour.send_count}, KOKKOS_LAMBDA(At at) { own[rows[at.i]] += values[at.i]; });
    rows += neighbour.send_count;
    values += neighbour.send_count;
  }
}

template class Halo<float>;
template class Halo<double>;

}  // namespace plenum::sparse::detail
