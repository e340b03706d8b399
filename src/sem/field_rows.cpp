#include <cmath>
#include <plenum/mesh/change_order.hpp>
#include <plenum/sem/field_rows.hpp>
#include <set>

namespace plenum::sem {

FieldRows::FieldRows(const Space& space, std::string name) : space_(space), rows_{std::move(name), {}} {
  for (int element = 0; element < space.selection.size(); ++element) add(element);
}

FieldRows::FieldRows(const Space& space, std::string name, const std::vector<LocalIndex>& places)
    : space_(space), rows_{std::move(name), {}} {
  std::set<int> elements;
  for (const LocalIndex place : places) elements.insert(space.layout.element_of(place));
  for (const int element : elements) {
    if (element < space.selection.size()) add(element);
  }
}

void FieldRows::add(int element) {
  elements_.push_back(element);
  rows_.numbers.push_back(space_.element_numbers[element]);
}

template <class T>
void FieldRows::save(physics::ArchiveWriter& archive, const std::string& name, const T* field) const {
  const std::vector<T> stored = to_host(field, space_.points());
  const int nodes = space_.layout.nodes();
  std::vector<T> values(elements_.size() * nodes);
  T* next = values.data();
  for (const int element : elements_) {
    for (int node = 0; node < nodes; ++node) *next++ = stored[space_.layout.index(element, node)];
  }
  archive.put_rows(name, rows_, nodes, values.data());
}

template <class T>
void FieldRows::load(const physics::ArchiveReader& archive, const std::string& name, T* field) const {
  const std::vector<double> values =
      mesh::change_order(space_.dimension(), order_of(archive, name), space_.layout.n - 1, archive.rows(name, rows_));
  std::vector<T> stored = to_host(field, space_.points());
  const int nodes = space_.layout.nodes();
  const double* next = values.data();
  for (const int element : elements_) {
    for (int node = 0; node < nodes; ++node) stored[space_.layout.index(element, node)] = static_cast<T>(*next++);
  }
  Kokkos::deep_copy(Array<T>(field, stored.size()), HostSpan<const T>(stored.data(), stored.size()));
}

int FieldRows::order_of(const physics::ArchiveReader& archive, const std::string& name) const {
  const auto nodes = static_cast<double>(archive.shape(name).back());
  return static_cast<int>(std::lround(std::pow(nodes, 1.0 / space_.dimension()))) - 1;
}

template void FieldRows::save(physics::ArchiveWriter&, const std::string&, const float*) const;
template void FieldRows::save(physics::ArchiveWriter&, const std::string&, const double*) const;
template void FieldRows::load(const physics::ArchiveReader&, const std::string&, float*) const;
template void FieldRows::load(const physics::ArchiveReader&, const std::string&, double*) const;

}  // namespace plenum::sem
