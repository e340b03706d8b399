#include <cmath>
#include <numeric>
#include <plenum/poisson/detail/eigenbasis.hpp>

namespace plenum::poisson::detail {
namespace {

// The first half of a mirrored chain, for the modes that are even (+1) or odd (-1) about its middle.
Chain half_chain(const Chain& chain, int parity) {
  const int n = chain.size();
  const int size = parity > 0 ? (n + 1) / 2 : n / 2;
  Chain half{{chain.masses.begin(), chain.masses.begin() + size},
             {chain.links.begin(), chain.links.begin() + size + 1}};
  if (chain.ring) half.links.front() *= 1 - parity;
  if (n % 2 == 0) {
    half.links.back() *= 1 - parity;
  } else if (parity > 0) {
    half.links.back() = 0;
    half.masses.back() /= 2;
  }
  return half;
}

// The modes have a mean square of 1, so that neither matrix depends on the unit of length.
void append_modes(const Chain& chain, double forward_factor, Eigenbasis& basis) {
  const std::size_t n = chain.masses.size();
  Eigensystem system = symmetric_eigensystem(chain);
  const auto total = static_cast<double>(std::accumulate(chain.masses.begin(), chain.masses.end(), 0.0L));
  std::vector<double> inverse(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t k = 0; k < n; ++k) {
      double& entry = system.vectors[i * n + k];
      entry = k == 0 && chain.singular() ? 1 : entry * std::sqrt(total);
      // The tails of modes that cling to a wall would otherwise be subnormal in float, and slow.
      if (std::abs(entry) < 1e-22) entry = 0;
      inverse[k * n + i] = forward_factor * entry * chain.masses[i] / total;
    }
  }
  const Range rows{basis.size(), chain.size()};
  basis.steps[forward].blocks.push_back({rows, std::move(inverse)});
  basis.steps[backward].blocks.push_back({rows, std::move(system.vectors)});
  basis.eigenvalues.insert(basis.eigenvalues.end(), system.values.begin(), system.values.end());
}

}  // namespace

bool is_uniform(const Chain& chain) {
  if (chain.size() < 2) return false;
  const double width = chain.masses[0];
  const auto plain = [&](double link) { return link == 1 / width; };
  const auto plain_end = [&](double link) { return plain(link) || link == 0 || link == 2 / width; };
  return std::all_of(chain.masses.begin(), chain.masses.end(), [&](double mass) { return mass == width; }) &&
         std::all_of(chain.links.begin() + 1, chain.links.end() - 1, plain) && plain_end(chain.links.front()) &&
         plain_end(chain.links.back());
}

bool is_mirrored(const Chain& chain) {
  return chain.size() > 1 && std::equal(chain.masses.begin(), chain.masses.end(), chain.masses.rbegin()) &&
         std::equal(chain.links.begin(), chain.links.end(), chain.links.rbegin());
}

Eigenbasis dense_basis(const Chain& chain) {
  Eigenbasis basis;
  if (!is_mirrored(chain)) {
    append_modes(chain, 1, basis);
    return basis;
  }
  for (const int parity : {1, -1}) append_modes(half_chain(chain, parity), 0.5, basis);
  const int n = chain.size();
  const int evens = (n + 1) / 2;
  std::vector<MixRow>& fold = basis.steps[forward].before.rows = std::vector<MixRow>(n);
  std::vector<MixRow>& unfold = basis.steps[backward].after.rows = std::vector<MixRow>(n);
  for (int i = 0; i < n / 2; ++i) {
    fold[i] = {{i, n - 1 - i}, {1, 1}};
    fold[evens + i] = {{i, n - 1 - i}, {1, -1}};
    unfold[i] = {{i, evens + i}, {1, 1}};
    unfold[n - 1 - i] = {{i, evens + i}, {1, -1}};
  }
  if (n % 2 == 1) {
    fold[n / 2] = {{n / 2, n / 2}, {1, 1}};
    unfold[n / 2] = {{n / 2, n / 2}, {1, 0}};
  }
  return basis;
}

}  // namespace plenum::poisson::detail
