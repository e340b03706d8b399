#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <limits>
#include <plenum/kernels/mxf/mxf.hpp>
#include <random>

namespace plenum::kernels {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Shape {
  int n1, n2, n3;
};

std::ostream& operator<<(std::ostream& out, const Shape& s) { return out << s.n1 << " x " << s.n2 << " x " << s.n3; }

std::vector<Shape> three_shapes() {
  std::vector<Shape> shapes;
  for (int n = 1; n <= 25; ++n) shapes.insert(shapes.end(), {{n, n, n}, {n * n, n, n}, {n, n, n * n}});
  return shapes;
}

std::vector<Shape> interpolation_shapes() {
  std::vector<Shape> shapes;
  for (int n = 1; n <= 24; ++n) {
    for (const int m : {n / 2, (3 * n + 1) / 2}) {
      shapes.insert(shapes.end(), {{m, n, n * n}, {m, n, m}, {m * m, n, m}, {n, m, m * m}, {n, m, n}, {n * n, m, n}});
    }
  }
  return shapes;
}

std::vector<Shape> random_shapes(int count) {
  std::mt19937 random(7);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  std::vector<Shape> shapes(count);
  for (Shape& shape : shapes) shape = {up_to(150), up_to(40), up_to(60)};
  return shapes;
}

// Small whole numbers make every order of summation exact, so results can be compared for equality.
template <class T>
std::vector<T> whole_numbers(std::size_t count, std::minstd_rand& random) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 401) - 200);
  return values;
}

template <class T, class Sum>
void triple_loop(const T* a, const T* b, Sum* c, const Shape& s) {
  for (int j = 0; j < s.n3; ++j) {
    for (int i = 0; i < s.n1; ++i) {
      Sum sum = 0;
      for (int k = 0; k < s.n2; ++k) sum += static_cast<Sum>(a[i + k * s.n1]) * b[k + j * s.n2];
      c[i + j * s.n1] = sum;
    }
  }
}

constexpr int guard_entries = 33;

/// Room for an output, with guard values on both sides. The same values inside catch an entry left unwritten.
template <class T>
std::vector<T> guarded(std::size_t count) {
  return std::vector<T>(count + 2 * guard_entries, T{0.5});
}

/// Memory between two pages that fault when touched.
template <class T>
class FencedMemory {
 public:
  FencedMemory() : pages_(static_cast<char*>(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (mprotect(pages_ + page_, bytes_ - 2 * page_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory() { munmap(pages_, bytes_); }

  /// A copy that touches one of the two pages.
  const T* place(const std::vector<T>& values, bool at_end) {
    T* first = reinterpret_cast<T*>(pages_ + (at_end ? bytes_ - page_ - values.size() * sizeof(T) : page_));
    std::copy(values.begin(), values.end(), first);
    return first;
  }

 private:
  std::size_t page_ = sysconf(_SC_PAGESIZE);
  std::size_t bytes_ = (std::size_t{1} << 20) + 2 * page_;
  char* pages_;
};

template <class T>
void check_single(const std::vector<Shape>& shapes) {
  std::minstd_rand random(1);
  FencedMemory<T> a_memory;
  FencedMemory<T> b_memory;
  for (const Shape& s : shapes) {
    const auto a = whole_numbers<T>(s.n1 * s.n2, random);
    const auto b = whole_numbers<T>(s.n2 * s.n3, random);
    auto expected = guarded<T>(s.n1 * s.n3);
    triple_loop(a.data(), b.data(), expected.data() + guard_entries, s);
    for (const bool at_end : {false, true}) {
      auto c = guarded<T>(s.n1 * s.n3);
      mxf(a_memory.place(a, at_end), s.n1, b_memory.place(b, at_end), s.n2, c.data() + guard_entries, s.n3);
      ASSERT_EQ(c, expected) << s;
    }
  }
}

template <class T>
void check_batch(const Shape& s, int elements, bool share_a, bool share_b) {
  std::minstd_rand random(2);
  const int a_count = share_a ? 1 : elements;
  const int b_count = share_b ? 1 : elements;
  const auto a = whole_numbers<T>(s.n1 * s.n2 * a_count, random);
  const auto b = whole_numbers<T>(s.n2 * s.n3 * b_count, random);
  auto expected = guarded<T>(s.n1 * s.n3 * elements);
  const Array<T> c = to_device("c", expected);
  for (int e = 0; e < elements; ++e) {
    triple_loop(a.data() + e % a_count * s.n1 * s.n2, b.data() + e % b_count * s.n2 * s.n3,
                expected.data() + guard_entries + e * s.n1 * s.n3, s);
  }
  const Array<T> a_array = to_device("a", a);
  const Array<T> b_array = to_device("b", b);
  mxf(Execution(), Matrices<T>(a_array.data(), s.n1, s.n2, a_count), Matrices<T>(b_array.data(), s.n2, s.n3, b_count),
      Matrices<T>(c.data() + guard_entries, s.n1, s.n3, elements));
  ASSERT_EQ(to_host(c), expected) << s << ", elements " << elements << ", shared " << share_a << share_b;
}

template <class T>
class Mxf : public testing::Test {};
using Precisions = testing::Types<double, float>;
TYPED_TEST_SUITE(Mxf, Precisions);

TYPED_TEST(Mxf, MatchesTheTripleLoopInTheThreeShapes) { check_single<TypeParam>(three_shapes()); }

TYPED_TEST(Mxf, MatchesTheTripleLoopWhenInterpolating) { check_single<TypeParam>(interpolation_shapes()); }

TYPED_TEST(Mxf, MatchesTheTripleLoopOnRandomRectangles) { check_single<TypeParam>(random_shapes(500)); }

TYPED_TEST(Mxf, MatchesTheTripleLoopWithEveryShapeOfTile) {
  std::vector<Shape> shapes;
  for (int n1 = 0; n1 <= 130; ++n1) {
    for (int n3 = 0; n3 <= 17; ++n3) shapes.push_back({n1, (n1 + n3) % 6, n3});
  }
  check_single<TypeParam>(shapes);
}

TYPED_TEST(Mxf, RoundsNoWorseThanItsPrecisionAllows) {
  using T = TypeParam;
  std::mt19937 random(3);
  std::uniform_real_distribution<T> positive(1, 2);
  for (const Shape& s : {Shape{7, 7, 49}, Shape{576, 24, 24}, Shape{36, 24, 36}}) {
    std::vector<T> a(s.n1 * s.n2);
    std::vector<T> b(s.n2 * s.n3);
    for (T& value : a) value = positive(random);
    for (T& value : b) value = positive(random);
    std::vector<T> c(s.n1 * s.n3);
    std::vector<long double> exact(c.size());
    mxf(a.data(), s.n1, b.data(), s.n2, c.data(), s.n3);
    triple_loop(a.data(), b.data(), exact.data(), s);
    for (std::size_t i = 0; i < c.size(); ++i) {
      ASSERT_LE(std::abs(c[i] / exact[i] - 1), s.n2 * std::numeric_limits<T>::epsilon()) << s;
    }
  }
}

TYPED_TEST(Mxf, BatchesMatchTheTripleLoopWithEitherOperandShared) {
  for (const auto& shapes : {three_shapes(), random_shapes(20)}) {
    for (const Shape& s : shapes) {
      // Several teams, the last with a short share.
      const int elements = 2 + 5000 / (s.n1 * s.n3);
      for (const int shared : {0, 1, 2, 3}) check_batch<TypeParam>(s, elements, (shared & 1) != 0, (shared & 2) != 0);
    }
  }
}

TYPED_TEST(Mxf, BatchesMatchTheTripleLoopWhenInterpolating) {
  for (const Shape& s : interpolation_shapes()) check_batch<TypeParam>(s, 2, s.n1 < s.n3, s.n1 >= s.n3);
}

TYPED_TEST(Mxf, BatchesMayBeEmpty) {
  check_batch<TypeParam>({4, 4, 4}, 0, true, false);
  for (const Shape& s : {Shape{0, 3, 4}, Shape{3, 0, 4}, Shape{3, 4, 0}}) check_batch<TypeParam>(s, 3, false, false);
}

Matrices<double> zeros(int rows, int columns, int elements) { return Matrices<double>("m", rows, columns, elements); }

void expect_fault(const Matrices<double>& a, const Matrices<double>& b, const Matrices<double>& c, const char* text) {
  EXPECT_THAT([&] { mxf(Execution(), a, b, c); }, ThrowsMessage<std::invalid_argument>(HasSubstr(text)));
}

TEST(MxfFaults, MismatchedExtentsAreNamed) {
  expect_fault(zeros(2, 3, 5), zeros(4, 6, 5), zeros(2, 6, 5), "as B has rows (A is 2 x 3 x 5, B is 4 x 6 x 5, C is");
  expect_fault(zeros(2, 3, 5), zeros(3, 6, 5), zeros(3, 6, 5), "C needs the rows of A");
  expect_fault(zeros(2, 3, 5), zeros(3, 6, 5), zeros(2, 7, 5), "C needs the rows of A");
  expect_fault(zeros(2, 3, 4), zeros(3, 6, 5), zeros(2, 6, 5), "as many as C");
  expect_fault(zeros(2, 3, 1), zeros(3, 6, 5), zeros(2, 6, 1), "as many as C");
}

TEST(MxfFaults, OverlapAndGapsAreRefused) {
  const auto square = zeros(3, 3, 2);
  expect_fault(square, zeros(3, 3, 2), square, "C overlaps");
  expect_fault(zeros(3, 3, 1), Matrices<double>(square.data() + 9, 3, 3, 1), square, "C overlaps");
  // Padding leaves gaps between long columns.
  const Matrices<double> padded(Kokkos::view_alloc("padded", Kokkos::AllowPadding), 1001, 3, 2);
  expect_fault(padded, square, zeros(1001, 3, 2), "gaps");
}

TEST(MxfFaults, NegativeExtentsAreRefused) {
  for (const Shape& s : {Shape{-1, 2, 2}, Shape{2, -2, 2}, Shape{2, 2, -4}}) {
    EXPECT_THROW(mxf_kernel<double>(s.n1, s.n2, s.n3), std::invalid_argument) << s;
  }
}

}  // namespace
}  // namespace plenum::kernels
