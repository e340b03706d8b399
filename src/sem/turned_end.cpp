#include <algorithm>
#include <plenum/sem/space.hpp>

namespace plenum::sem {
namespace {

template <class T>
void turn_at(const LocalIndex* places, Index count, double angle, T* x, T* y) {
  const auto cosine = static_cast<T>(std::cos(angle));
  const auto sine = static_cast<T>(std::sin(angle));
  for_each_index(
      "plenum::sem::turn", count, KOKKOS_LAMBDA(Index k) {
        const LocalIndex i = places[k];
        const T along_x = x[i];
        x[i] = cosine * along_x - sine * y[i];
        y[i] = sine * along_x + cosine * y[i];
      });
}

}  // namespace

TurnedEnd::TurnedEnd(const mesh::Mesh& mesh, const std::vector<int>& elements, const Layout& layout)
    : layout_(layout), angle_(mesh.turn) {
  if (!exists()) return;
  const std::vector<int> nodes = face_nodes(layout, mesh::turned_face);
  for (int element = 0; element < static_cast<int>(elements.size()); ++element) {
    if (!std::binary_search(mesh.turned_elements.begin(), mesh.turned_elements.end(), elements[element])) continue;
    for (const int node : nodes) host_places_.push_back(layout.index(element, node));
  }
  std::sort(host_places_.begin(), host_places_.end());
  places_ = to_device("plenum::sem::turned_places", host_places_);
}

template <class T>
void TurnedEnd::turn(double angle, ElementRange range, T* field) const {
  const auto places_before = [&](int element) {
    return std::lower_bound(host_places_.begin(), host_places_.end(), layout_.index(element, 0)) - host_places_.begin();
  };
  const Index first = places_before(range.begin);
  turn_at(places_.data() + first, places_before(range.end) - first, angle, field, field + layout_.points());
}

template <class T>
void TurnedEnd::sum_after(const GatherScatter& gather_scatter, const std::function<void(ElementRange)>& produce,
                          int components, T* field, const std::function<void()>& meanwhile) const {
  if (!exists() || components < 3) return gather_scatter.sum_after(produce, components, field, meanwhile);
  const auto produce_and_align = [&](ElementRange range) {
    produce(range);
    turn(-angle_, range, field);
  };
  gather_scatter.sum_after<T>(produce_and_align, components, field, meanwhile);
  turn(angle_, layout_.all(), field);
}

template void TurnedEnd::sum_after(const GatherScatter&, const std::function<void(ElementRange)>&, int, float*,
                                   const std::function<void()>&) const;
template void TurnedEnd::sum_after(const GatherScatter&, const std::function<void(ElementRange)>&, int, double*,
                                   const std::function<void()>&) const;

}  // namespace plenum::sem
