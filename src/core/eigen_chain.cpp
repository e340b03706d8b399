// Bisection finds the eigenvalues and inverse iteration the vectors; the dense solver separates those that nearly
// coincide. No step forms a diagonal entry of K - lambda M, in which a small lambda would be lost: each carries row
// sums.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <plenum/core/eigen.hpp>
#include <random>

namespace plenum {
namespace {

// The extra digits keep vectors orthogonal to double precision down to small gaps.
using Wide = long double;
using Vector = std::vector<Wide>;

// Eigenvalues closer than this, relatively, are separated together. It leaves a uniform chain only small clusters.
double cluster_gap(int n) { return std::clamp(20.0 / n / n, 1e-5, 1e-2); }

constexpr int lanes = 32;
using Lanes = std::array<double, lanes>;

// How many eigenvalues lie below each shift: the negative pivots of K - shift M. A ring's last node is eliminated
// last; `bridge` links it to the current node.
Lanes count_below(const Chain& chain, const Lanes& shifts) {
  const int n = chain.size();
  Lanes count{}, sum{}, bridge{}, last_sum{};
  sum.fill(chain.ring ? 0 : chain.links[0]);
  bridge.fill(chain.ring ? chain.links[0] : 0);
  for (int i = 0; i + 1 < n; ++i) {
    const double link = chain.links[i + 1];
    const double mass = chain.masses[i];
    const double least = link * std::numeric_limits<double>::epsilon();
#pragma omp simd
    for (int l = 0; l < lanes; ++l) {
      const double own = sum[l] - shifts[l] * mass;
      const double exact = own + bridge[l] + link;
      const double pivot = std::abs(exact) < least ? least : exact;
      const double inverse = 1 / pivot;
      count[l] += pivot < 0 ? 1 : 0;
      last_sum[l] += bridge[l] * own * inverse;
      sum[l] = link * own * inverse;
      bridge[l] *= link * inverse;
    }
  }
  const double end = chain.ring ? 0 : chain.links[n];
  for (int l = 0; l < lanes; ++l) count[l] += sum[l] + last_sum[l] + end < shifts[l] * chain.masses[n - 1] ? 1 : 0;
  return count;
}

// Halves the logarithm, from bounds that hold for every eigenvalue but a zero one.
std::vector<double> bisect(const Chain& chain) {
  const int n = chain.size();
  double highest = 0, mass = 0, resistance = 0;
  for (int i = 0; i < n; ++i) {
    highest = std::max(highest, 4 * (chain.links[i] + chain.links[i + 1]) / chain.masses[i]);
    mass += chain.masses[i];
  }
  for (const double link : chain.links) resistance += link > 0 ? 1 / link : 0;
  std::vector<double> values(n);
  for (int first = 0; first < n; first += lanes) {
    Lanes low{}, high{}, middle{};
    low.fill(0.5 / mass / resistance);
    high.fill(highest);
    for (int step = 0; step < 56; ++step) {
      for (int l = 0; l < lanes; ++l) middle[l] = low[l] * std::sqrt(high[l] / low[l]);
      const Lanes count = count_below(chain, middle);
      for (int l = 0; l < lanes; ++l) (count[l] > first + l ? high : low)[l] = middle[l];
    }
    std::copy_n(middle.begin(), std::min(lanes, n - first), &values[first]);
  }
  return values;
}

// K - shift M, factored with threshold pivoting. Taking a ring's nodes from its two ends in turn makes it a band.
template <int Band>
class ShiftedInverse {
 public:
  ShiftedInverse(const Chain& chain, Wide shift) : chain_(chain), n_(chain.size()), steps_(n_) {
    std::array<Row, Band + 1> window{};
    for (int r = 0; r < Band; ++r) window[r] = row(r, 0, shift);
    for (int k = 0; k < n_; ++k) {
      window[Band] = row(k + Band, k, shift);
      eliminate(window, steps_[k], chain.masses[node(k)] * shift);
    }
  }

  /// x = (K - shift M)^-1 M x
  void apply(Vector& x) const {
    Vector y(n_ + 2 * Band);
    for (int k = 0; k < n_; ++k) y[k] = x[node(k)] * chain_.masses[node(k)];
    for (int k = 0; k < n_; ++k) {
      if (steps_[k].swap != 0) std::swap(y[k], y[k + steps_[k].swap]);
      for (int r = 0; r < Band; ++r) y[k + 1 + r] -= steps_[k].multipliers[r] * y[k];
    }
    for (int k = n_ - 1; k >= 0; --k) {
      Wide sum = y[k];
      for (int c = 2 * Band; c > 0; --c) sum -= steps_[k].upper[c] * y[k + c];
      x[node(k)] = y[k] = sum * steps_[k].upper[0];
    }
  }

 private:
  struct Row {
    std::array<Wide, 2 * Band + 1> entries{};
    Wide sum = 0;
  };
  struct Step {
    /// The pivot's row, with the pivot inverted.
    std::array<Wide, 2 * Band + 1> upper;
    std::array<Wide, Band> multipliers;
    int swap;
  };

  [[nodiscard]] int node(int place) const {
    return Band == 1 ? place : place % 2 == 0 ? place / 2 : n_ - 1 - place / 2;
  }
  [[nodiscard]] int place_of(int i) const { return Band == 1 ? i : 2 * i < n_ ? 2 * i : 2 * (n_ - i) - 1; }

  [[nodiscard]] Row row(int place, int first_column, Wide shift) const {
    Row made;
    if (place >= n_) return made;
    const int i = node(place);
    made.entries[place - first_column] = made.sum = -shift * chain_.masses[i];
    for (const int side : {0, 1}) {
      const int other = i + 2 * side - 1;
      const Wide link = chain_.links[i + side];
      made.entries[place - first_column] += link;
      if (chain_.ring || (other >= 0 && other < n_)) {
        made.entries[place_of((other + n_) % n_) - first_column] -= link;
      } else {
        made.sum += link;
      }
    }
    return made;
  }

  static void eliminate(std::array<Row, Band + 1>& window, Step& step, Wide scale) {
    // Rows swap only when they must: where they keep their order, a smooth mode loses no digits.
    constexpr Wide reluctance = 32;
    step.swap = 0;
    for (int r = 1; r <= Band; ++r) {
      if (std::abs(window[r].entries[0]) > reluctance * std::abs(window[step.swap].entries[0])) step.swap = r;
    }
    std::swap(window[0], window[step.swap]);
    const Row pivot = window[0];
    step.upper = pivot.entries;
    step.upper[0] = 1 / (pivot.entries[0] != 0 ? pivot.entries[0] : scale * std::numeric_limits<Wide>::epsilon());
    for (int r = 0; r < Band; ++r) {
      const Wide multiplier = step.multipliers[r] = window[r + 1].entries[0] * step.upper[0];
      Row& next = window[r] = Row();
      next.entries[0] = next.sum = window[r + 1].sum - multiplier * pivot.sum;
      for (int c = 1; c < 2 * Band; ++c) {
        next.entries[c] = window[r + 1].entries[c + 1] - multiplier * pivot.entries[c + 1];
        next.entries[0] -= next.entries[c];
      }
    }
  }

  const Chain& chain_;
  int n_;
  std::vector<Step> steps_;
};

Wide mass_product(const Chain& chain, const Vector& a, const Vector& b) {
  Wide sum = 0;
  for (int i = 0; i < chain.size(); ++i) sum += a[i] * b[i] * chain.masses[i];
  return sum;
}

Wide stiffness_product(const Chain& chain, const Vector& a, const Vector& b) {
  Wide sum = chain.ring ? (a.front() - a.back()) * (b.front() - b.back()) * chain.links.front()
                        : a.front() * b.front() * chain.links.front() + a.back() * b.back() * chain.links.back();
  for (int i = 1; i < chain.size(); ++i) sum += (a[i] - a[i - 1]) * (b[i] - b[i - 1]) * chain.links[i];
  return sum;
}

void orthonormalise(const Chain& chain, const std::vector<Vector>& earlier, Vector& x) {
  for (int pass = 0; pass < 2; ++pass) {
    for (const Vector& other : earlier) {
      const Wide part = mass_product(chain, other, x);
      for (int i = 0; i < chain.size(); ++i) x[i] -= part * other[i];
    }
  }
  const Wide scale = 1 / std::sqrt(mass_product(chain, x, x));
  for (Wide& value : x) value *= scale;
}

// The shift stays a little off the eigenvalue, so that no vector of a cluster swamps the others.
template <int Band>
Vector inverse_iteration(const Chain& chain, double value, const std::vector<Vector>& earlier,
                         std::minstd_rand& random) {
  const ShiftedInverse<Band> inverse(chain, value * (1 - Wide{1e-12}));
  Vector x(chain.size());
  for (int i = 0; i < chain.size(); ++i) x[i] = (static_cast<double>(random()) - 0x1p30) / std::sqrt(chain.masses[i]);
  // Bisection finds a ring's double eigenvalues to only half the digits.
  for (int step = 0; step < (chain.ring ? 6 : 3); ++step) {
    inverse.apply(x);
    orthonormalise(chain, earlier, x);
  }
  return x;
}

// Rayleigh-Ritz, about the cluster's own value so that its small differences keep their digits.
void store_cluster(const Chain& chain, const std::vector<Vector>& basis, int first, Eigensystem& system) {
  const int size = static_cast<int>(basis.size());
  const Wide centre = system.values[first];
  std::vector<double> projected(size * size);
  for (int a = 0; a < size; ++a) {
    for (int b = 0; b <= a; ++b) {
      const Wide entry =
          stiffness_product(chain, basis[a], basis[b]) - centre * mass_product(chain, basis[a], basis[b]);
      projected[a * size + b] = projected[b * size + a] = static_cast<double>(entry);
    }
  }
  const Eigensystem ritz = symmetric_eigensystem(projected, std::vector<double>(size, 1.0));
  for (int k = 0; k < size; ++k) {
    system.values[first + k] = static_cast<double>(centre + ritz.values[k]);
    for (int i = 0; i < chain.size(); ++i) {
      Wide sum = 0;
      for (int a = 0; a < size; ++a) sum += basis[a][i] * ritz.vectors[a * size + k];
      system.vectors[static_cast<std::size_t>(i) * chain.size() + first + k] = static_cast<double>(sum);
    }
  }
}

}  // namespace

Eigensystem symmetric_eigensystem(const Chain& chain) {
  const int n = chain.size();
  if (n == 0) return {};
  Eigensystem system{n == 1 && chain.singular() ? std::vector<double>(1) : bisect(chain),
                     std::vector<double>(static_cast<std::size_t>(n) * n)};
  if (chain.singular()) {
    Vector constant(n, 1);
    orthonormalise(chain, {}, constant);
    system.values[0] = 0;
    for (std::size_t i = 0; i < constant.size(); ++i) system.vectors[i * n] = static_cast<double>(constant[i]);
  }
  std::minstd_rand random;
  std::vector<Vector> cluster;
  for (int k = chain.singular() ? 1 : 0; k < n; ++k) {
    const auto iterate = chain.ring ? inverse_iteration<2> : inverse_iteration<1>;
    cluster.push_back(iterate(chain, system.values[k], cluster, random));
    if (k + 1 < n && system.values[k + 1] < system.values[k] * (1 + cluster_gap(n))) continue;
    store_cluster(chain, cluster, k + 1 - static_cast<int>(cluster.size()), system);
    cluster.clear();
  }
  return system;
}

}  // namespace plenum
