// Stockham's self-sorting scheme, with a pass over the tile for each factor of the length. A prime factor above 13
// becomes a cyclic convolution (Rader, Proc. IEEE 56, 1968), which two more transforms compute.
#include <array>
#include <complex>
#include <plenum/poisson/detail/libraries.hpp>
#include <plenum/poisson/detail/tile.hpp>
#include <plenum/poisson/detail/tile_fft.hpp>

namespace plenum::poisson::detail {
namespace {

constexpr int largest_radix = 13;

/// The factors of a length, in the order of their passes.
std::vector<int> radices_of(int length) {
  std::vector<int> radices;
  // Four times four is quicker than eight times two.
  for (; length % 8 == 0 && length % 32 != 16; length /= 8) radices.push_back(8);
  for (; length % 4 == 0; length /= 4) radices.push_back(4);
  for (int factor = 2; length > 1; ++factor) {
    if (factor * factor > length) factor = length;
    for (; length % factor == 0; length /= factor) radices.push_back(factor);
  }
  return radices;
}

/// One less than the prime, or else long enough to hold the convolution twice.
int convolution_length(int prime) {
  const auto cost = [](int length) { return length * tile_fft_cost(length); };
  const auto is_smooth = [](int length) { return radices_of(length).back() <= largest_radix; };
  int best = prime - 1;
  for (int length = 2 * prime - 2; length < 5 * prime / 2; length += 2) {
    if (is_smooth(length) && (!is_smooth(best) || cost(length) < cost(best))) best = length;
  }
  return best;
}

/// 1, g, g^2, ... modulo the prime, for the least g whose powers are all the other residues.
std::vector<int> powers_of_generator(int prime) {
  for (std::int64_t g = 2;; ++g) {
    std::vector<int> powers{1};
    for (std::int64_t power = g; power != 1; power = power * g % prime) powers.push_back(static_cast<int>(power));
    if (static_cast<int>(powers.size()) == prime - 1) return powers;
  }
}

/// exp(-2 pi i part / whole)
template <class T>
std::complex<T> root_of_unity(std::int64_t part, int whole) {
  constexpr long double turn = 6.28318530717958647692528676655900577L;
  return static_cast<std::complex<T>>(std::polar(1.0L, -turn * static_cast<long double>(part % whole) / whole));
}

/// A register of complex numbers.
template <class T>
struct Arithmetic {
  using V = Vector<T>;

  static V times(V value, const std::complex<T>& factor) {
    return value * factor.real() + shuffle<Partner>(value, value) * (partner_signs<T>() * factor.imag());
  }
  static V times_i(V value) { return shuffle<Partner>(value, value) * partner_signs<T>(); }

  template <int Radix>
  [[gnu::always_inline]] static void even_dft(V (&x)[Radix]) {
    if constexpr (Radix > 1) {
      constexpr auto root_of_half = static_cast<T>(0.70710678118654752440L);
      V even[Radix / 2];
      V odd[Radix / 2];
#pragma GCC unroll 4
      for (int k = 0; k < Radix / 2; ++k) {
        even[k] = x[2 * k];
        odd[k] = x[2 * k + 1];
      }
      even_dft(even);
      even_dft(odd);
#pragma GCC unroll 4
      for (int k = 0; k < Radix / 2; ++k) {
        const int eighths = 8 * k / Radix;
        V turned = odd[k];
        if (eighths == 1) turned = (odd[k] - times_i(odd[k])) * root_of_half;
        if (eighths == 2) turned = -times_i(odd[k]);
        if (eighths == 3) turned = (odd[k] + times_i(odd[k])) * -root_of_half;
        x[k] = even[k] + turned;
        x[k + Radix / 2] = even[k] - turned;
      }
    }
  }

  /// Values k and Radix - k have the same cosines, and opposite sines.
  template <int Radix>
  [[gnu::always_inline]] static void odd_dft(V (&x)[Radix], const std::complex<T>* roots) {
    constexpr int half = Radix / 2;
    const V first = x[0];
    V sums[half];
    V differences[half];
#pragma GCC unroll 6
    for (int k = 1; k <= half; ++k) {
      sums[k - 1] = x[k] + x[Radix - k];
      differences[k - 1] = x[k] - x[Radix - k];
      x[0] += sums[k - 1];
    }
#pragma GCC unroll 6
    for (int j = 1; j <= half; ++j) {
      V real = first + sums[0] * roots[j].real();
      V imaginary = differences[0] * roots[j].imag();
#pragma GCC unroll 6
      for (int k = 2; k <= half; ++k) {
        real += sums[k - 1] * roots[j * k % Radix].real();
        imaginary += differences[k - 1] * roots[j * k % Radix].imag();
      }
      x[j] = real + times_i(imaginary);
      x[Radix - j] = real - times_i(imaginary);
    }
  }
};

}  // namespace

/// Splits `span` interleaved transforms of radix * groups rows into `radix` times as many of `groups` rows. A
/// butterfly of group p reads spans p + groups j, and writes spans radix p + k.
template <class T>
struct TileFft<T>::Stage {
  Stage(int radix, int groups, int span_rows)
      : radix(radix), groups(groups), span(std::int64_t{span_rows} * tile_lanes<T>) {
    for (std::int64_t p = 0; p < groups; ++p) {
      for (int k = 0; k < radix; ++k) twiddles.push_back(root_of_unity<T>(p * k, radix * groups));
    }
  }
  virtual ~Stage() = default;

  [[nodiscard]] virtual std::size_t scratch_rows() const { return 0; }
  virtual void run(const T* in, T* out, T* scratch) const = 0;

  int radix;
  int groups;
  /// In values.
  std::int64_t span;
  std::vector<std::complex<T>> twiddles;
};

namespace {

template <class T, int Radix>
class SmallRadix final : public TileFft<T>::Stage {
 public:
  SmallRadix(int groups, int span_rows) : TileFft<T>::Stage(Radix, groups, span_rows) {
    for (int k = 0; k < Radix; ++k) roots_[k] = root_of_unity<T>(k, Radix);
  }

  void run(const T* in, T* out, T* /*scratch*/) const override {
    butterflies<false>(in, out, 0, 1);
    butterflies<true>(in, out, 1, this->groups);
  }

 private:
  template <bool Twiddled>
  void butterflies(const T* __restrict in, T* __restrict out, int first, int end) const {
    const std::int64_t span = this->span;
    const std::int64_t apart = span * this->groups;
    for (std::int64_t p = first; p < end; ++p) {
      const std::complex<T>* twiddles = &this->twiddles[Radix * p];
      for (std::int64_t at = 0; at < span; at += vector_lanes<T>) {
        Vector<T> x[Radix];
#pragma GCC unroll 13
        for (int j = 0; j < Radix; ++j) x[j] = load<Vector<T>>(in + p * span + j * apart + at);
        if constexpr (Radix % 2 == 0) {
          Arithmetic<T>::even_dft(x);
        } else {
          Arithmetic<T>::odd_dft(x, roots_.data());
        }
#pragma GCC unroll 13
        for (int k = 0; k < Radix; ++k) {
          store(out + (Radix * p + k) * span + at, Twiddled && k > 0 ? Arithmetic<T>::times(x[k], twiddles[k]) : x[k]);
        }
      }
    }
  }

  std::array<std::complex<T>, Radix> roots_;
};

/// Output g^-m is input 0 plus the sum over q of input g^q times the root g^(q - m).
template <class T>
class PrimeRadix final : public TileFft<T>::Stage {
 public:
  PrimeRadix(int prime, int groups, int span_rows)
      : TileFft<T>::Stage(prime, groups, span_rows),
        powers_(powers_of_generator(prime)),
        length_(convolution_length(prime)),
        fft_(length_) {
    constexpr std::size_t pairs = tile_lanes<double> / 2;
    std::vector<std::complex<double>> roots(2 * pairs * length_);
    for (int n = prime - 1, i = 1 - n; i < n; ++i) {
      roots[(i + length_) % length_ * pairs] = root_of_unity<double>(powers_[(n - i) % n], prime) / (1.0 * length_);
    }
    auto* tiles = reinterpret_cast<double*>(roots.data());
    const double* spectrum = TileFft<double>(length_).apply(tiles, tiles + roots.size(), nullptr);
    for (int k = 0; k < length_; ++k, spectrum += 2 * pairs) spectrum_.emplace_back(spectrum[0], spectrum[1]);
  }

  [[nodiscard]] std::size_t scratch_rows() const override { return 2 * static_cast<std::size_t>(length_); }

  void run(const T* in, T* out, T* scratch) const override {
    for (std::int64_t p = 0; p < this->groups; ++p) {
      for (std::int64_t at = 0; at < this->span; at += lanes) {
        butterfly({in + p * this->span + at, this->span * this->groups},
                  {out + this->radix * p * this->span + at, this->span}, &this->twiddles[this->radix * p], scratch);
      }
    }
  }

 private:
  static constexpr int lanes = tile_lanes<T>;
  using V = Vector<T>;

  void butterfly(Rows<const T> in, Rows<T> out, const std::complex<T>* twiddles, T* scratch) const {
    const int n = this->radix - 1;
    const Rows<T> tiles{scratch};
    for (int q = 0; q < n; ++q) std::memcpy(tiles[q], in[powers_[q]], lanes * sizeof(T));
    std::fill(tiles[n], tiles[length_], T{0});
    const Rows<T> modes{fft_.apply(tiles[0], tiles[length_], nullptr)};
    for (int l = 0; l < lanes; ++l) out[0][l] = in[0][l] + modes[0][l];
    for (int k = 0; k < length_; ++k) {
      const std::complex<T> factor = spectrum_[k];
      for (int l = 0; l < lanes; l += vector_lanes<T>)
        store(modes[k] + l, Arithmetic<T>::times(load<V>(modes[k] + l), factor));
    }
    for (int l = 0; l < lanes; ++l) modes[0][l] += in[0][l];
    // A second forward transform is the inverse, with its rows in reverse.
    const Rows<T> sums{fft_.apply(modes[0], modes[0] == tiles[0] ? tiles[length_] : tiles[0], nullptr)};
    for (int q = 0; q < n; ++q) {
      const int k = powers_[q];
      const std::complex<T> twiddle = twiddles[k];
      const T* sum = sums[q == 0 ? 0 : length_ - n + q];
      for (int l = 0; l < lanes; l += vector_lanes<T>)
        store(out[k] + l, Arithmetic<T>::times(load<V>(sum + l), twiddle));
    }
  }

  std::vector<int> powers_;
  int length_;
  TileFft<T> fft_;
  std::vector<std::complex<T>> spectrum_;
};

template <class T, int Radix, int... Others>
std::shared_ptr<const typename TileFft<T>::Stage> make_stage(int radix, int groups, int span_rows) {
  if (radix == Radix) return std::make_shared<SmallRadix<T, Radix>>(groups, span_rows);
  if constexpr (sizeof...(Others) > 0) {
    return make_stage<T, Others...>(radix, groups, span_rows);
  } else {
    return std::make_shared<PrimeRadix<T>>(radix, groups, span_rows);
  }
}

}  // namespace

template <class T>
TileFft<T>::TileFft(int length) {
  int span = 1;
  for (const int radix : radices_of(length)) {
    stages_.push_back(make_stage<T, 2, 3, 4, 5, 7, 8, 11, largest_radix>(radix, length / span / radix, span));
    span *= radix;
  }
}

template <class T>
std::size_t TileFft<T>::scratch_rows() const {
  std::size_t most = 0;
  for (const auto& stage : stages_) most = std::max(most, stage->scratch_rows());
  return most;
}

template <class T>
T* TileFft<T>::apply(T* values, T* spare, T* scratch) const {
  for (const auto& stage : stages_) {
    stage->run(values, spare, scratch);
    std::swap(values, spare);
  }
  return values;
}

template class TileFft<double>;
template class TileFft<float>;

#ifndef PLENUM_POISSON_GPU
// A CPU takes batches only when it runs in a GPU's layout.
template <class T>
Fft<T> plan_fft(int length, int lanes) {
  const TileFft<T> fft(length);
  std::vector<T> scratch((2 * length + fft.scratch_rows()) * tile_lanes<T>);
  return [fft, scratch, length, lanes](T* in, T* out) mutable {
    const Rows<T> tiles{scratch.data()};
    for (int first = 0; first < lanes; first += tile_lanes<T>) {
      const int count = std::min(tile_lanes<T>, lanes - first);
      for (std::int64_t row = 0; row < length; ++row) std::copy_n(in + row * lanes + first, count, tiles[row]);
      const Rows<T> modes{fft.apply(tiles[0], tiles[length], tiles[2 * length])};
      for (std::int64_t row = 0; row < length; ++row) std::copy_n(modes[row], count, out + row * lanes + first);
    }
  };
}

template Fft<double> plan_fft(int, int);
template Fft<float> plan_fft(int, int);
#endif

double tile_fft_cost(int length) {
  constexpr double pass = 4;
  double cost = 0;
  for (const int radix : radices_of(length)) {
    if (radix <= largest_radix) {
      cost += pass + radix * (radix % 2 == 0 ? 0.25 : 0.5);
      continue;
    }
    const int convolved = convolution_length(radix);
    cost += 2 * pass + (pass + 2 * tile_fft_cost(convolved)) * convolved / radix;
  }
  return cost;
}

}  // namespace plenum::poisson::detail
