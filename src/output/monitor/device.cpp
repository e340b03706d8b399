#include <algorithm>
#include <plenum/core/loops.hpp>
#include <plenum/expression/machine.hpp>
#include <plenum/monitor/device.hpp>

namespace plenum::monitor {
namespace {

constexpr int block_width = on_gpu ? 1 : 128;

template <class T>
std::shared_ptr<T> shared(const Array<T>& array) {
  return {std::make_shared<Array<T>>(array), array.data()};
}

/// A CPU thread takes a chunk of points through all the products while it is in cache.
struct Integrals {
  static constexpr int most = 32;
  static constexpr int chunk = on_gpu ? 1 : 2048;
  /// Separate sums, enough to keep the adders busy.
  static constexpr int ways = on_gpu ? 1 : 32;

  using value_type = double[];
  unsigned value_count;
  Index points;
  const double* weights;
  const double* factors[most][3];
  int counts[most];

  template <int Count>
  [[nodiscard]] KOKKOS_FUNCTION double sum(const double* const* arrays, Index first, Index end) const {
    const auto term = [&](Index i) {
      double product = weights[i];
      for (int j = 0; j < Count; ++j) product *= arrays[j][i];
      return Count == 0 ? product : expression::elementary::choose(weights[i] > 0, product, 0);
    };
    double sums[ways] = {};
    for (; first + ways <= end; first += ways) {
      PLENUM_SIMD()
      for (int k = 0; k < ways; ++k) sums[k] += term(first + k);
    }
    for (int k = 0; first + k < end; ++k) sums[k] += term(first + k);
    for (int half = ways / 2; half > 0; half /= 2) {
      for (int k = 0; k < half; ++k) sums[k] += sums[half + k];
    }
    return sums[0];
  }

  KOKKOS_FUNCTION void operator()(Index number, double* sums) const {
    const Index first = number * chunk;
    const Index end = first + chunk < points ? first + chunk : points;
    for (unsigned k = 0; k < value_count; ++k) {
      sums[k] += counts[k] == 0   ? sum<0>(factors[k], first, end)
                 : counts[k] == 1 ? sum<1>(factors[k], first, end)
                 : counts[k] == 2 ? sum<2>(factors[k], first, end)
                                  : sum<3>(factors[k], first, end);
    }
  }
};

}  // namespace

Buffer::Buffer(std::int64_t size) : data_(shared(allocate<double>("plenum::monitor::buffer", size))), size_(size) {}

std::vector<double> Buffer::to_host() const { return plenum::to_host(data(), size_); }

void Buffer::assign(const double* host) const {
  Kokkos::deep_copy(Array<double>(data(), size_), HostSpan<const double>(host, size_));
}

DeviceProgram::DeviceProgram(const std::vector<expression::Instruction>& instructions)
    : instructions_(shared(to_device("plenum::monitor::program", instructions))), length_(instructions.size()) {}

void DeviceProgram::evaluate(const expression::Points& points, const std::vector<const double*>& fields, double time,
                             double* values) const {
  Kokkos::Array<const double*, max_fields> arrays{};
  std::copy(fields.begin(), fields.end(), arrays.data());
  const expression::Instruction* program = instructions_.get();
  const std::size_t length = length_;
  const auto count = static_cast<Index>(points.count);
  for_each_index(
      "plenum::monitor::formula", (count + block_width - 1) / block_width, KOKKOS_LAMBDA(Index block) {
        const Index first = block * block_width;
        expression::Machine<block_width> machine;
        machine.fields = arrays.data();
        machine.run(program, length, points, first, count - first < block_width ? count - first : block_width, time,
                    values);
      });
}

double weighted_sum(std::int64_t count, const double* weights, const Factors& factors) {
  double sum = 0;
  add_weighted_sums(count, weights, {factors}, &sum);
  return sum;
}

void add_weighted_sums(std::int64_t count, const double* weights, const std::vector<Factors>& products, double* sums) {
  const Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>> chunks(
      0, (count + Integrals::chunk - 1) / Integrals::chunk);
  for (std::size_t first = 0; first < products.size(); first += Integrals::most) {
    const auto passes = static_cast<int>(std::min<std::size_t>(Integrals::most, products.size() - first));
    Integrals integrals{static_cast<unsigned>(passes), count, weights, {}, {}};
    for (int k = 0; k < passes; ++k) {
      for (const double* factor : products[first + k]) {
        if (factor != nullptr) integrals.factors[k][integrals.counts[k]++] = factor;
      }
    }
    double parts[Integrals::most];
    Kokkos::parallel_reduce("plenum::monitor::integrals", chunks, integrals, HostSpan<double>(parts, passes));
    for (int k = 0; k < passes; ++k) sums[first + k] += parts[k];
  }
}

double weighted_max(std::int64_t count, const double* weights, const double* values) {
  return max_each(
      "plenum::monitor::largest", {count}, KOKKOS_LAMBDA(At at) {
        const double value = values[at.i];
        return weights[at.i] > 0 ? value : -HUGE_VAL;
      });
}

std::int64_t first_with(std::int64_t count, const double* weights, const double* values, double value) {
  const double negated = max_each(
      "plenum::monitor::find", {count},
      KOKKOS_LAMBDA(At at) { return -static_cast<double>(weights[at.i] > 0 && values[at.i] == value ? at.i : count); });
  return count > 0 ? static_cast<std::int64_t>(-negated) : 0;
}

double value_at(const double* values, std::int64_t point) { return to_host(values + point, 1)[0]; }

void clear_values(std::int64_t count, double* values) { fill({count}, 0.0, values); }

void copy_values(std::int64_t count, const double* from, double* to) { assign({count}, 1, from, to); }

void accumulate(std::int64_t count, double weight, const double* first, const double* second, double* sums) {
  if (second == nullptr) return add({count}, weight, first, sums);
  for_each(
      "plenum::monitor::accumulate", {count},
      KOKKOS_LAMBDA(At at) { sums[at.i] += weight * first[at.i] * second[at.i]; });
}

Groups::Groups(std::vector<Member> members) {
  std::stable_sort(members.begin(), members.end(), [](const Member& a, const Member& b) { return a.group < b.group; });
  std::vector<int> starts;
  for (int k = 0; k < static_cast<int>(members.size()); ++k) {
    if (k == 0 || members[k].group != members[k - 1].group) starts.push_back(k);
  }
  count_ = static_cast<int>(starts.size());
  starts.push_back(static_cast<int>(members.size()));
  members_ = shared(to_device("plenum::monitor::members", members));
  starts_ = shared(to_device("plenum::monitor::group_starts", starts));
}

void Groups::add_sums(const Factors& factors, double* sums) const {
  const Member* members = members_.get();
  const int* starts = starts_.get();
  const Kokkos::Array<const double*, 3> arrays{factors[0], factors[1], factors[2]};
  if (count_ == 0) return;
  // Groups are few and large, so a GPU gives each a team.
  using Policy = Kokkos::TeamPolicy<Execution>;
  Kokkos::parallel_for(
      "plenum::monitor::group_sums", Policy(count_, on_gpu ? 256 : 1), KOKKOS_LAMBDA(const Policy::member_type& team) {
        const int first = starts[team.league_rank()];
        const auto add_member = [&](int k, double& part) {
          double product = members[k].weight;
          for (int j = 0; j < 3 && arrays[j] != nullptr; ++j) product *= arrays[j][members[k].point];
          part += product;
        };
        double sum = 0;
        Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, first, starts[team.league_rank() + 1]), add_member, sum);
        if (team.team_rank() == 0) sums[members[first].group] += sum;
      });
}

void finish_batch(std::int64_t count, double duration, const double* sums, const BatchSums& batches) {
  for_each(
      "plenum::monitor::finish_batch", {count}, KOKKOS_LAMBDA(At at) {
        const double sum = sums[at.i] - batches.total[at.i];
        batches.total[at.i] = sums[at.i];
        batches.squares[at.i] += sum * sum;
        batches.weighted[at.i] += duration * sum;
      });
}

}  // namespace plenum::monitor
