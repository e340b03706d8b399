#include <algorithm>
#include <cmath>
#include <complex>
#include <plenum/monitor/series.hpp>

namespace plenum::monitor {
namespace {

using Complex = std::complex<double>;
using Signal = std::vector<double>;

constexpr double pi = 3.14159265358979323846;
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

// The Fourier transform, after padding with zeros to a power of two of at least `least`.
std::vector<Complex> transform(const Signal& signal, std::size_t least) {
  std::size_t size = 1;
  while (size < least) size *= 2;
  std::vector<Complex> values(signal.begin(), signal.end());
  values.resize(size);
  // Stockham's radix-2 transform, which needs no reordering.
  std::vector<Complex> next(size);
  for (std::size_t half = size / 2, stride = 1; half >= 1; half /= 2, stride *= 2) {
    for (std::size_t p = 0; p < half; ++p) {
      const Complex turn = std::polar(1.0, -pi * static_cast<double>(p) / static_cast<double>(half));
      for (std::size_t q = 0; q < stride; ++q) {
        const Complex a = values[q + stride * p];
        const Complex b = values[q + stride * (p + half)];
        next[q + stride * 2 * p] = a + b;
        next[q + stride * (2 * p + 1)] = (a - b) * turn;
      }
    }
    values.swap(next);
  }
  return values;
}

Signal power_spectrum(const Signal& signal) {
  const std::vector<Complex> values = transform(signal, 2 * signal.size());
  Signal power(values.size());
  std::transform(values.begin(), values.end(), power.begin(), [](Complex value) { return std::norm(value); });
  return power;
}

// As many values, less the mean, at even times.
Signal resampled(const Signal& times, const Signal& values, double mean) {
  const auto last = static_cast<double>(times.size() - 1);
  Signal even;
  std::size_t next = 1;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const double time = times.front() + (times.back() - times.front()) * static_cast<double>(k) / last;
    while (next + 1 < times.size() && times[next] < time) ++next;
    const double share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    even.push_back(values[next - 1] + share * (values[next] - values[next - 1]) - mean);
  }
  return even;
}

// Sums the autocovariance, kept from rising, until it first turns negative. Taking out the mean biases that sum by the
// share of the history that the lags span. Three correlation times count as one degree of freedom.
double confidence_of(const Signal& signal) {
  const auto count = static_cast<double>(signal.size());
  const Signal power = power_spectrum(signal);
  const std::vector<Complex> products = transform(power, power.size());
  double sum = products[0].real();
  double lags = 1;
  double least = sum;
  for (std::size_t lag = 1; lag < signal.size() && products[lag].real() > 0; ++lag) {
    least = std::min(least, products[lag].real());
    sum += 2 * least;
    lags += 2;
  }
  lags = std::min(lags, count / 2);
  const double variance = sum / static_cast<double>(power.size()) / count / (count - lags);
  const double degrees = sum > 0 ? count * products[0].real() / (3 * sum) : count;
  return student_quantile(std::max(1.0, degrees)) * std::sqrt(variance);
}

double power_at(const Signal& signal, double cycles_per_sample) {
  const Complex turn = std::polar(1.0, 2 * pi * cycles_per_sample);
  Complex sum = 0;
  for (const double value : signal) sum = sum * turn + value;
  return std::norm(sum);
}

// In cycles per sample: the peak of the spectrum under a Hann window, found between the bins by trisection.
double frequency_of(Signal signal) {
  const auto last = static_cast<double>(signal.size() - 1);
  for (std::size_t k = 0; k < signal.size(); ++k) signal[k] *= 1 - std::cos(2 * pi * static_cast<double>(k) / last);
  const Signal power = power_spectrum(signal);
  const auto bins = static_cast<std::ptrdiff_t>(power.size());
  const auto peak = static_cast<double>(std::max_element(power.begin(), power.begin() + bins / 2) - power.begin());
  double low = (peak - 1) / static_cast<double>(bins);
  double high = (peak + 1) / static_cast<double>(bins);
  for (int turn = 0; turn < 30; ++turn) {
    const double third = (high - low) / 3;
    power_at(signal, low + third) < power_at(signal, high - third) ? low += third : high -= third;
  }
  return low * last >= 2 ? (low + high) / 2 : undefined;
}

// By the trapezoidal rule.
template <class Function>
double time_mean(const Signal& times, const Signal& values, const Function& of) {
  double sum = 0;
  for (std::size_t k = 1; k < times.size(); ++k)
    sum += (times[k] - times[k - 1]) * (of(values[k]) + of(values[k - 1])) / 2;
  return sum / (times.back() - times.front());
}

}  // namespace

// The series of Abramowitz and Stegun, 26.7.5, with a last term that makes it exact at one degree.
double student_quantile(double degrees) {
  if (!(degrees > 1 - 1e-9)) return undefined;
  const double x = 1 / degrees;
  return 1.959964 + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * (1.589534 + x * 1.406086))));
}

SeriesSummary summarise_series(const Signal& all_times, const Signal& all_values) {
  Signal times;
  Signal values;
  for (std::size_t k = 0; k < all_times.size(); ++k) {
    if (!std::isfinite(all_values[k])) continue;
    // A value that is given again for the same time replaces the first.
    if (!times.empty() && all_times[k] <= times.back()) {
      values.back() = all_values[k];
    } else {
      times.push_back(all_times[k]);
      values.push_back(all_values[k]);
    }
  }
  if (values.empty()) return {undefined, undefined, undefined, undefined, undefined, undefined};
  const auto [min, max] = std::minmax_element(values.begin(), values.end());
  SeriesSummary summary{values[0], undefined, 0, *min, *max, undefined};
  if (values.size() == 1) return summary;
  const double mean = summary.mean += time_mean(times, values, [&](double value) { return value - values[0]; });
  summary.rms = std::sqrt(time_mean(times, values, [&](double value) { return (value - mean) * (value - mean); }));
  const Signal even = resampled(times, values, mean);
  summary.confidence = confidence_of(even);
  if (*max - *min > 1e-9 * std::abs(mean))
    summary.frequency = frequency_of(even) * static_cast<double>(times.size() - 1) / (times.back() - times.front());
  return summary;
}

}  // namespace plenum::monitor
