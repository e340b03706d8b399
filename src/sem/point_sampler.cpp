#include <plenum/sem/point_sampler.hpp>

namespace plenum::sem {

PointSampler::PointSampler(const std::vector<Location>& locations, const Space& space)
    : size_(static_cast<Index>(locations.size())) {
  Mail<ElementPoint> wanted;
  Mail<int> numbers;
  for (int k = 0; k < size_; ++k) {
    if (locations[k].rank < 0) continue;
    wanted[locations[k].rank].push_back(locations[k].point);
    numbers[locations[k].rank].push_back(k);
  }
  const Mail<ElementPoint> held = space.comm.deliver(wanted);
  std::vector<ElementPoint> points;
  for (const auto& [rank, list] : held) points.insert(points.end(), list.begin(), list.end());
  std::vector<int> order;
  for (const auto& [rank, list] : numbers) order.insert(order.end(), list.begin(), list.end());
  held_ = ElementPoints(space.layout, points);
  order_ = to_device("plenum::sem::sample_order", order);
  outgoing_ = allocate<double>("plenum::sem::samples", GatherScatter::max_components * points.size());
  if (space.comm.size() == 1) return;
  plan_.emplace(space.comm, neighbours_of(held, wanted));
  incoming_ = allocate<double>("plenum::sem::samples", GatherScatter::max_components * order.size());
  staged_outgoing_ = Kokkos::create_mirror_view(outgoing_);
  staged_incoming_ = Kokkos::create_mirror_view(incoming_);
}

void PointSampler::interpolate(int components, const double* field) const {
  const ElementPointsView points = held_.view();
  double* values = outgoing_.data();
  for_each_index(
      "plenum::sem::sample_points", held_.size() * components, KOKKOS_LAMBDA(Index item) {
        values[item] = points.of(field + item % components * points.layout.points(), item / components);
      });
}

void PointSampler::distribute(int components, const double* arrived, double* values) const {
  const int* order = order_.data();
  const Index count = size();
  for_each_index(
      "plenum::sem::distribute_samples", static_cast<Index>(order_.size()), KOKKOS_LAMBDA(Index k) {
        for (int c = 0; c < components; ++c) values[c * count + order[k]] = arrived[k * components + c];
      });
}

void PointSampler::sample(int components, const double* field, double* values) const {
  interpolate(components, field);
  if (plan_) {
    Kokkos::deep_copy(staged_outgoing_, outgoing_);
    plan_->start(staged_outgoing_.data(), staged_incoming_.data(), components * sizeof(double));
    plan_->finish();
    Kokkos::deep_copy(incoming_, staged_incoming_);
  }
  distribute(components, (plan_ ? incoming_ : outgoing_).data(), values);
}

}  // namespace plenum::sem
