// Every real transform of a uniform axis as one complex DFT, between two sparse matrices. cuFFT has no other kind.
//
// Node i goes to place s of the DFT. Mode m is there sign_i cos(angle s + phase), and so takes two of its outputs.
#include <cmath>
#include <complex>
#include <plenum/poisson/detail/eigenbasis.hpp>

namespace plenum::poisson::detail {
namespace {

using Complex = std::complex<long double>;
constexpr long double pi = 3.14159265358979323846264338327950288L;

struct Ends {
  /// Those about which the modes are odd.
  std::array<bool, 2> fixed{};
  /// Half cells from the end node to the mirror plane.
  std::array<int, 2> distance{};

  explicit Ends(const Chain& chain) {
    for (const int side : {0, 1}) {
      const double link = chain.links[side * chain.size()];
      fixed[side] = !chain.ring && link != 0;
      distance[side] = fixed[side] && link == chain.links[1] ? 2 : 1;
    }
  }

  [[nodiscard]] int fixed_count() const { return static_cast<int>(fixed[0]) + static_cast<int>(fixed[1]); }
  /// Makhoul's ordering then halves the length: even nodes ascending, then odd ones descending.
  [[nodiscard]] bool folds() const { return distance[0] == 1 && distance[1] == 1; }
  /// Twice the cells between the mirror planes.
  [[nodiscard]] int period(int n) const { return 2 * (n - 1) + distance[0] + distance[1]; }
};

// A row's second entry starts as a zero on the first one's column.
void add_entry(Mix& mix, int row, int column, Complex value) {
  MixRow& entries = mix.rows[row];
  const int slot = entries.real[0] == 0 && entries.imaginary[0] == 0 ? 0 : 1;
  entries.from[slot] = entries.from[1] = column;
  entries.real[slot] = static_cast<double>(value.real());
  entries.imaginary[slot] = static_cast<double>(value.imag());
  mix.complex = mix.complex || value.imag() != 0;
}

void place_nodes(int n, const Ends& ends, Eigenbasis& basis) {
  const int length = basis.fourier_length;
  Mix& scatter = basis.steps[forward].before = {std::vector<MixRow>(length)};
  Mix& gather = basis.steps[backward].after = {std::vector<MixRow>(n)};
  for (int i = 0; i < n; ++i) {
    const bool reflected = ends.folds() && i % 2 == 1;
    const int place = reflected ? n - (i + 1) / 2 : ends.folds() ? i / 2 : i;
    Complex factor = reflected && ends.fixed[1] ? -1 : 1;
    // With one end fixed the wave numbers are halves of odd numbers.
    if (ends.fixed_count() == 1) factor *= std::polar(1.0L, -pi * place / length);
    add_entry(scatter, place, i, factor);
    add_entry(gather, i, place, factor);
  }
}

}  // namespace

int fourier_length(const Chain& chain) {
  const Ends ends(chain);
  return ends.folds() ? chain.size() : ends.period(chain.size());
}

Eigenbasis fourier_basis(const Chain& chain) {
  const int n = chain.size();
  const Ends ends(chain);
  Eigenbasis basis;
  const int length = basis.fourier_length = fourier_length(chain);
  if (!chain.ring) place_nodes(n, ends, basis);
  Mix& analyse = basis.steps[forward].after = {std::vector<MixRow>(n)};
  Mix& synthesise = basis.steps[backward].before = {std::vector<MixRow>(length)};
  const int period = chain.ring ? n : ends.period(n);
  for (int m = 0; m < n; ++m) {
    const int half_waves = 2 * m + ends.fixed_count();
    const long double angle = pi * half_waves / period;
    // A ring takes Hartley's modes, cos + sin.
    const Complex weight =
        chain.ring ? Complex(0.5, 0.5) : std::polar(0.5L, (ends.fixed[0] ? pi / 2 : 0) - angle * ends.distance[0] / 2);
    const long double square = chain.ring ? n : period / (half_waves % period == 0 ? 2.0L : 4.0L);
    const std::array<int, 2> outputs{half_waves / 2 % length, (length - (half_waves + 1) / 2) % length};
    for (const int k : {0, 1}) {
      const Complex entry = k == 0 ? weight : std::conj(weight);
      add_entry(analyse, m, outputs[k], entry / square);
      add_entry(synthesise, outputs[k], m, entry);
    }
    const long double root = 2 * std::sin(angle / 2) / chain.masses[0];
    basis.eigenvalues.push_back(static_cast<double>(root * root));
  }
  return basis;
}

}  // namespace plenum::poisson::detail
