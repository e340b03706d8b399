#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/vector.hpp>
#include <plenum/sem/point_sampler.hpp>
#include <plenum/sem/point_search.hpp>

namespace plenum::sem {

PointSampler::PointSampler(const Space& space, const std::vector<Vector3>& points) : layout_(space.layout) {
  const std::vector<Location> locations = locate(space, points);
  Mail<Location> wanted;
  Mail<int> numbers;
  space.comm.agree([&] {
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (locations[k].rank < 0)
        throw InputError("the point " + mesh::position_text(points[k], space.dimension()) + " lies outside the mesh");
      wanted[locations[k].rank].push_back(locations[k]);
      numbers[locations[k].rank].push_back(static_cast<int>(k));
    }
  });
  const Mail<Location> held = space.comm.deliver(wanted);
  const LineBasis basis(layout_.n);
  std::vector<LocalIndex> first_nodes;
  std::vector<double> weights;
  for (const auto& [rank, list] : held) {
    for (const Location& location : list) {
      first_nodes.push_back(layout_.index(location.element, 0));
      for (int a = 0; a < layout_.dimension; ++a) {
        const LineBasis::Values values = basis.values(location.reference[a]);
        weights.insert(weights.end(), values.begin(), values.begin() + layout_.n);
      }
    }
  }
  std::vector<int> order;
  for (const auto& [rank, list] : numbers) order.insert(order.end(), list.begin(), list.end());
  first_nodes_ = to_device("plenum::sem::sampled_elements", first_nodes);
  weights_ = to_device("plenum::sem::sample_weights", weights);
  order_ = to_device("plenum::sem::sample_order", order);
  outgoing_ = allocate<double>("plenum::sem::samples", GatherScatter::max_components * first_nodes.size());
  if (space.comm.size() == 1) return;
  plan_.emplace(space.comm, neighbours_of(held, wanted));
  incoming_ = allocate<double>("plenum::sem::samples", GatherScatter::max_components * order.size());
  staged_outgoing_ = Kokkos::create_mirror_view(outgoing_);
  staged_incoming_ = Kokkos::create_mirror_view(incoming_);
}

void PointSampler::interpolate(int components, const double* field) const {
  const Layout layout = layout_;
  const LocalIndex* first_nodes = first_nodes_.data();
  const double* all_weights = weights_.data();
  double* values = outgoing_.data();
  for_each_index(
      "plenum::sem::sample_points", static_cast<Index>(first_nodes_.size()) * components, KOKKOS_LAMBDA(Index item) {
        const int n = layout.n;
        const Index point = item / components;
        const double* weights = all_weights + point * layout.dimension * n;
        const double* nodal = field + item % components * layout.points() + first_nodes[point];
        double sum = 0;
        for (int k = 0; k < (layout.dimension == 3 ? n : 1); ++k) {
          for (int j = 0; j < n; ++j) {
            const double across = weights[n + j] * (layout.dimension == 3 ? weights[2 * n + k] : 1);
            if (across == 0) continue;
            double line = 0;
            for (int i = 0; i < n; ++i) line += weights[i] * nodal[((k * n + j) * n + i) * kernels::lanes];
            sum += across * line;
          }
        }
        values[item] = sum;
      });
}

void PointSampler::distribute(int components, const double* arrived, double* values) const {
  const int* order = order_.data();
  const Index count = size();
  for_each_index(
      "plenum::sem::distribute_samples", count, KOKKOS_LAMBDA(Index k) {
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
