// The commonest functions without a branch or a call, so that a loop over them becomes SIMD. Each reduces its argument
// and sums a power series, and is within 3 units of the last place wherever it takes() the argument.
// No sum has two products, so that a compiler fuses them in the same way in SIMD and out of it.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>

// Not Kokkos's macro, so that the parser compiles without Kokkos.
#ifdef __CUDACC__
#define PLENUM_EXPRESSION_FUNCTION __host__ __device__
#else
#define PLENUM_EXPRESSION_FUNCTION
#endif
// A loop with a call in it stays scalar.
#define PLENUM_SERIES_FUNCTION PLENUM_EXPRESSION_FUNCTION inline __attribute__((always_inline))

namespace plenum::expression::elementary {

using Bits = std::uint64_t;

template <class To, class From>
PLENUM_SERIES_FUNCTION To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

PLENUM_SERIES_FUNCTION double choose(bool condition, double first, double second) {
  const Bits mask = Bits{0} - static_cast<Bits>(condition);
  return same_bits<double>((same_bits<Bits>(first) & mask) | (same_bits<Bits>(second) & ~mask));
}

/// The whole number nearest to a value below 2^51.
struct Nearest {
  /// Adding it leaves no bits for a fraction.
  static constexpr double shift = 0x1.8p52;

  PLENUM_SERIES_FUNCTION explicit Nearest(double value) : shifted(value + shift) {}
  [[nodiscard]] PLENUM_SERIES_FUNCTION double value() const { return shifted - shift; }
  /// The low ones are the number's.
  [[nodiscard]] PLENUM_SERIES_FUNCTION Bits bits() const { return same_bits<Bits>(shifted); }
  [[nodiscard]] PLENUM_SERIES_FUNCTION double power_of_two() const { return same_bits<double>((bits() + 1023) << 52U); }

  double shifted;
};

template <int N>
inline constexpr double factorial = N* factorial<N - 1>;
template <>
inline constexpr double factorial<0> = 1;

/// 1/First! + x/(First + Step)! + ... up to the term with Last!.
template <int First, int Step, int Last>
PLENUM_SERIES_FUNCTION double over_factorials(double x) {
  constexpr double coefficient = 1 / factorial<First>;
  if constexpr (First == Last) {
    return coefficient;
  } else {
    return coefficient + x * over_factorials<First + Step, Step, Last>(x);
  }
}

/// 1/First + x/(First + 2) + ... up to the term with Last.
template <int First, int Last>
PLENUM_SERIES_FUNCTION double over_odd_numbers(double x) {
  if constexpr (First == Last) {
    return 1.0 / First;
  } else {
    return 1.0 / First + x * over_odd_numbers<First + 2, Last>(x);
  }
}

/// sin(x + Quarters pi/2)
template <unsigned Quarters>
struct Sine {
  PLENUM_SERIES_FUNCTION static bool takes(double x) { return std::fabs(x) < 1e6; }
  PLENUM_SERIES_FUNCTION static double of(double x) {
    const Nearest quarters(x * 0.6366197723675814);
    const double n = quarters.value();
    // Pi/2 in three parts, of which the first two are short enough for exact products (Cody and Waite).
    const double r = ((x - n * 0x1.921fb544p0) - n * 0x1.0b4611a6p-34) - n * 0x1.3198a2e037073p-69;
    const Bits quadrant = quarters.bits() + Quarters;
    const double size =
        choose((quadrant & 1U) != 0, over_factorials<0, 2, 16>(-r * r), r * over_factorials<1, 2, 17>(-r * r));
    return same_bits<double>(same_bits<Bits>(size) ^ (quadrant & 2U) << 62U);
  }
};

// In two parts likewise.
inline constexpr double log_of_two = 0x1.62e42feep-1;
inline constexpr double rest_of_log_of_two = 0x1.a39ef35793c76p-33;

/// exp(x) = 2^doublings (1 + excess)
struct Growth {
  PLENUM_SERIES_FUNCTION explicit Growth(double x) : doublings(x * 1.4426950408889634) {
    const double r = (x - doublings.value() * log_of_two) - doublings.value() * rest_of_log_of_two;
    excess = r + r * r * over_factorials<2, 1, 13>(r);
  }

  Nearest doublings;
  double excess = 0;
};

struct Exponential {
  PLENUM_SERIES_FUNCTION static bool takes(double x) { return x < 1000; }
  PLENUM_SERIES_FUNCTION static double of(double x) {
    const Growth growth(choose(x < -1000, -1000, x));
    // With two factors, it overflows and underflows where it should.
    const Nearest half(growth.doublings.value() / 2);
    return (1 + growth.excess) * half.power_of_two() * Nearest(growth.doublings.value() - half.value()).power_of_two();
  }
};

struct HyperbolicTangent {
  PLENUM_SERIES_FUNCTION static bool takes(double x) { return std::fabs(x) <= HUGE_VAL; }
  PLENUM_SERIES_FUNCTION static double of(double x) {
    const Growth growth(2 * choose(std::fabs(x) > 20, 20, std::fabs(x)));
    const double power = growth.doublings.power_of_two();
    const double less_one = power * growth.excess + (power - 1);
    return std::copysign(less_one / (less_one + 2), x);
  }
};

struct Logarithm {
  PLENUM_SERIES_FUNCTION static bool takes(double x) { return (x > 1e-300) & (x < 1e300); }
  PLENUM_SERIES_FUNCTION static double of(double x) {
    // x = 2^n (1 + f), where 1 + f lies between the roots of a half and of two.
    const Bits one = same_bits<Bits>(1.0);
    const Bits exponent = (same_bits<Bits>(x) + one - same_bits<Bits>(0.7071067811865476)) >> 52U;
    const double n = same_bits<double>(same_bits<Bits>(Nearest::shift) + exponent) - (Nearest::shift + 1023);
    const double f = same_bits<double>(same_bits<Bits>(x) + one - (exponent << 52U)) - 1;
    const double s = f / (2 + f);
    return n * log_of_two + ((f + n * rest_of_log_of_two) - s * (f - 2 * s * s * over_odd_numbers<3, 21>(s * s)));
  }
};

}  // namespace plenum::expression::elementary
