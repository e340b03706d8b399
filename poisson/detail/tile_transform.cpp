#include <optional>
#include <plenum/poisson/detail/tile.hpp>
#include <plenum/poisson/detail/tile_fft.hpp>
#include <plenum/poisson/detail/tile_transform.hpp>

namespace plenum::poisson::detail {
namespace {

/// Rows to ask for while the arithmetic runs, a cache line at each step.
struct Upcoming {
  const double* row = nullptr;
  int rows = 0;
  int length = 0;
  std::int64_t stride = 0;
  int next = 0;

  void step() {
    if (rows <= 0) return;
    __builtin_prefetch(row + next, 0, 2);
    next += 8;
    if (next < length) return;
    next = 0;
    row += stride;
    --rows;
  }
};

constexpr int most_rows = kernels::vector_registers >= 32 ? 12 : 6;

/// `Count` rows of a product, summed in registers. The matrix holds those rows column by column.
template <class T, int Count, int Vectors>
void multiply_rows(const T* matrix, int columns, const T* in, Rows<T> out, Upcoming& upcoming) {
  Vector<T> sums[Count][Vectors] = {};
  Upcoming ahead = upcoming;
  for (int k = 0; k < columns; ++k, matrix += Count, in += tile_lanes<T>) {
    ahead.step();
    Vector<T> values[Vectors];
#pragma GCC unroll 2
    for (int v = 0; v < Vectors; ++v) values[v] = load<Vector<T>>(in + v * vector_lanes<T>);
#pragma GCC unroll 12
    for (int r = 0; r < Count; ++r) {
#pragma GCC unroll 2
      for (int v = 0; v < Vectors; ++v) sums[r][v] += values[v] * matrix[r];
    }
  }
  upcoming = ahead;
#pragma GCC unroll 12
  for (int r = 0; r < Count; ++r) {
#pragma GCC unroll 2
    for (int v = 0; v < Vectors; ++v) store(out[r] + v * vector_lanes<T>, sums[r][v]);
  }
}

template <class T, int Vectors, int... Less>
constexpr auto row_kernels(std::integer_sequence<int, Less...> /*counts*/) {
  return std::array{&multiply_rows<T, Less + 1, Vectors>...};
}

/// Dense blocks, stored in the order in which they are read.
template <class T>
class Product {
 public:
  explicit Product(const std::vector<DenseBlock>& blocks) {
    for (const DenseBlock& block : blocks) {
      const int n = block.rows.count;
      const int parts = (n + most_rows - 1) / most_rows;
      entries_.reserve(entries_.size() + block.entries.size());
      for (int part = 0; part < parts; ++part) {
        const Range rows = share(n, parts, part);
        panels_.push_back({{block.rows.first + rows.first, rows.count}, block.rows});
        for (int k = 0; k < n; ++k) {
          for (std::int64_t r = rows.first; r < rows.end(); ++r) entries_.push_back(block.entries[r * n + k]);
        }
      }
    }
  }

  void apply(const T* in, Rows<T> out, int lines, Upcoming& upcoming) const {
    static constexpr auto counts = std::make_integer_sequence<int, most_rows>();
    static constexpr std::array by_width{row_kernels<T, 1>(counts), row_kernels<T, tile_vectors>(counts)};
    const auto& by_count = by_width[lines > vector_lanes<T> ? 1 : 0];
    const T* matrix = entries_.data();
    for (const auto& [rows, columns] : panels_) {
      by_count[rows.count - 1](matrix, columns.count, in + columns.first * tile_lanes<T>, {out[rows.first], out.stride},
                               upcoming);
      matrix += rows.count * columns.count;
    }
  }

 private:
  struct Panel {
    Range rows;
    Range columns;
  };
  std::vector<Panel> panels_;
  std::vector<T> entries_;
};

template <class T, bool Complex>
void mix_rows(const std::vector<MixRow>& rows, Rows<T> in, Rows<T> out, Upcoming& upcoming) {
  Upcoming ahead = upcoming;
  T* to = out.data;
  for (const MixRow& given : rows) {
    const MixRow row = given;
#pragma GCC unroll 2
    for (int l = 0; l < tile_lanes<T>; l += vector_lanes<T>) {
      ahead.step();
      const auto a = load<Vector<T>>(in[row.from[0]] + l);
      const auto b = load<Vector<T>>(in[row.from[1]] + l);
      Vector<T> sum = a * static_cast<T>(row.real[0]) + b * static_cast<T>(row.real[1]);
      if constexpr (Complex) {
        const Vector<T> turned = a * static_cast<T>(row.imaginary[0]) + b * static_cast<T>(row.imaginary[1]);
        sum += partner_signs<T>() * shuffle<Partner>(turned, turned);
      }
      store(to + l, sum);
    }
    to += out.stride;
  }
  upcoming = ahead;
}

template <class T>
void mix(const Mix& matrix, Rows<T> in, Rows<T> out, Upcoming& upcoming) {
  (matrix.complex ? mix_rows<T, true> : mix_rows<T, false>)(matrix.rows, in, out, upcoming);
}

template <class T>
class Tiles final : public TileTransform {
 public:
  explicit Tiles(const Eigenbasis& basis)
      : tile_size_(static_cast<std::size_t>(basis.rows() + 1) / 2 * 2 * tile_lanes<T>),
        passes_{Pass(basis.steps[forward]), Pass(basis.steps[backward])} {
    if (basis.fourier_length > 0) fft_.emplace(basis.fourier_length);
  }

  [[nodiscard]] std::size_t scratch_bytes() const override {
    return (2 * tile_size_ + (fft_ ? (fft_->scratch_rows() * tile_lanes<T>) : 0)) * sizeof(T);
  }

  void apply(Direction direction, const Block& block, int axis, void* scratch) const override {
    const int across = block.lane_axis(axis);
    const int outer = 3 - axis - across;
    for (int sheet = 0; sheet < block.extent[outer]; ++sheet) {
      for (int line = 0; line < block.extent[across]; line += tile_lanes<T>) {
        const int left = block.extent[across] - line;
        const Strip strip{block.data + sheet * block.stride[outer] + line * block.stride[across], block.extent[axis],
                          std::min(left, tile_lanes<T>), block.stride[axis], block.stride[across]};
        Upcoming upcoming;
        if (axis == 0 && left > strip.lines) {
          upcoming = {strip.data + strip.lines * strip.across, std::min(left - strip.lines, tile_lanes<T>),
                      strip.length, strip.across};
        }
        transform(passes_[direction], strip, static_cast<T*>(scratch), upcoming);
      }
    }
  }

 private:
  struct Pass {
    explicit Pass(const Steps& steps) : before(steps.before), product(steps.blocks), after(steps.after) {}
    Mix before;
    Product<T> product;
    Mix after;
  };

  // The first and the last step work on the field itself where its lines lie as a tile's do.
  void transform(const Pass& pass, const Strip& strip, T* scratch, Upcoming& upcoming) const {
    const bool direct = std::is_same_v<T, double> && strip.across == 1 && strip.lines == tile_lanes<T>;
    const Rows<T> field{reinterpret_cast<T*>(strip.data), strip.along};
    Rows<T> first{scratch};
    Rows<T> second{scratch + tile_size_};
    if (pass.before.rows.empty()) {
      gather(strip, first.data);
    } else {
      if (!direct) gather(strip, second.data);
      mix(pass.before, direct ? field : second, first, upcoming);
    }
    const bool mixes = !pass.after.rows.empty();
    if (fft_) {
      if (fft_->apply(first.data, second.data, scratch + 2 * tile_size_) == first.data) std::swap(first, second);
    } else {
      pass.product.apply(first.data, direct && !mixes ? field : second, strip.lines, upcoming);
    }
    if (mixes) mix(pass.after, second, direct ? field : first, upcoming);
    if (!direct || (fft_ && !mixes)) scatter(mixes ? first.data : second.data, strip);
  }

  std::size_t tile_size_;
  std::array<Pass, 2> passes_;
  std::optional<TileFft<T>> fft_;
};

}  // namespace

std::unique_ptr<TileTransform> make_tile_transform(const Eigenbasis& basis, bool in_float) {
  if (in_float) return std::make_unique<Tiles<float>>(basis);
  return std::make_unique<Tiles<double>>(basis);
}

}  // namespace plenum::poisson::detail
