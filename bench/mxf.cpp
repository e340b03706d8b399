// mxf beside libxsmm and OpenBLAS, as an element operator uses it: a small matrix shared by all elements, applied to
// each element's own data. "cached" rows time single products on a few elements per thread. "streamed" rows time the
// batched call on more elements than the caches hold.
#include <fmt/format.h>

#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/machine.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/bench/openblas.hpp>
#include <plenum/bench/xsmm.hpp>
#include <plenum/core/runtime.hpp>
#include <plenum/kernels/mxf/mxf.hpp>

namespace plenum::bench {
namespace {

using kernels::Matrices;

struct Shape {
  const char* name;
  int size;
  int n1, n2, n3;
  bool shares_a;

  [[nodiscard]] std::size_t shared_entries() const { return n2 * (shares_a ? n1 : n3); }
  [[nodiscard]] std::size_t input_entries() const { return n2 * (shares_a ? n3 : n1); }
  [[nodiscard]] std::size_t output_entries() const { return n1 * n3; }
  [[nodiscard]] std::size_t element_entries() const { return input_entries() + output_entries(); }
  [[nodiscard]] double flops() const { return 2.0 * n1 * n2 * n3; }
};

std::vector<Shape> three_shapes(int size_step) {
  std::vector<Shape> shapes;
  for (int n = 4; n <= 24; n += size_step) {
    shapes.push_back({"(N,N,N)", n, n, n, n, false});
    shapes.push_back({"(N^2,N,N)", n, n * n, n, n, false});
    shapes.push_back({"(N,N,N^2)", n, n, n, n * n, true});
  }
  return shapes;
}

/// Interpolation from N to M = 3N/2 points along each axis in turn.
std::vector<Shape> over_integration_shapes() {
  std::vector<Shape> shapes;
  for (int n = 4; n <= 24; n += 4) {
    const int m = 3 * n / 2;
    shapes.push_back({"(M,N,N^2)", n, m, n, n * n, true});
    shapes.push_back({"(M,N,M)", n, m, n, m, false});
    shapes.push_back({"(M^2,N,M)", n, m * m, n, m, false});
  }
  return shapes;
}

/// Equal shares of elements for each thread, laid out in one array, which is filled once for all shapes.
template <class T>
struct Operands {
  Shape shape;
  int threads;
  std::size_t elements_per_thread;
  T* shared;
  T* inputs;
  T* outputs;

  Operands(const Array<T>& storage, const Shape& of, std::size_t bytes)
      : shape(of),
        threads(thread_count()),
        elements_per_thread(std::max<std::size_t>(1, bytes / threads / sizeof(T) / of.element_entries())),
        shared(storage.data()),
        inputs(shared + whole_lines(of.shared_entries())),
        outputs(inputs + whole_lines(elements() * of.input_entries())) {}

  static std::size_t whole_lines(std::size_t entries) { return (entries + 31) / 32 * 32; }
  [[nodiscard]] std::size_t elements() const { return elements_per_thread * threads; }
};

/// Each thread calls multiply(a, b, c) on its elements, `passes` times over.
template <class T, class Multiply>
Candidate on_host_threads(const Operands<T>& operands, int passes, Multiply multiply) {
  const auto work = [=](int thread) {
    const Shape shape = operands.shape;
    const std::size_t count = operands.elements_per_thread;
    const std::size_t a_step = shape.shares_a ? 0 : shape.input_entries();
    const std::size_t b_step = shape.shares_a ? shape.input_entries() : 0;
    const std::size_t c_step = shape.output_entries();
    const T* const a = (shape.shares_a ? operands.shared : operands.inputs) + thread * count * a_step;
    const T* const b = (shape.shares_a ? operands.inputs : operands.shared) + thread * count * b_step;
    T* const c = operands.outputs + thread * count * c_step;
    const Multiply local = multiply;
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t e = 0; e < count; ++e) local(a + e * a_step, b + e * b_step, c + e * c_step);
    }
  };
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> threads(0, operands.threads);
  return [=] { Kokkos::parallel_for("plenum::bench::mxf", threads, work); };
}

template <class T>
Candidate single_calls(const Operands<T>& operands, int passes) {
  const Shape s = operands.shape;
  const auto kernel = kernels::mxf_kernel<T>(s.n1, s.n2, s.n3);
  return on_host_threads(operands, passes, [=](const T* a, const T* b, T* c) { kernel(a, s.n1, b, s.n2, c, s.n3); });
}

template <class T>
Candidate batched_call(const Operands<T>& operands) {
  const Shape s = operands.shape;
  const std::size_t count = operands.elements();
  const Matrices<T> a(s.shares_a ? operands.shared : operands.inputs, s.n1, s.n2, s.shares_a ? 1 : count);
  const Matrices<T> b(s.shares_a ? operands.inputs : operands.shared, s.n2, s.n3, s.shares_a ? count : 1);
  const Matrices<T> c(operands.outputs, s.n1, s.n3, count);
  return [=] { kernels::mxf(Execution(), a, b, c); };
}

template <class T>
void add_baselines(Comparison& comparison, const Operands<T>& operands, int passes) {
  const Shape s = operands.shape;
  if (const XsmmKernel<T> kernel = xsmm_kernel<T>(s.n1, s.n2, s.n3)) {
    comparison.libxsmm = on_host_threads(operands, passes, kernel);
  }
  if (const OpenBlas blas; blas.available()) {
    comparison.openblas = on_host_threads(
        operands, passes, [=](const T* a, const T* b, T* c) { blas.multiply(a, s.n1, b, s.n2, c, s.n3); });
  }
}

template <class T>
Comparison compare(const std::string& group, const Operands<T>& operands, Residency residency) {
  // Enough to hide the cost of waking the threads.
  constexpr double cached_flops_per_thread = 2e7;
  const Shape shape = operands.shape;
  const bool cached = residency == Residency::cache;
  const double flops_per_pass = shape.flops() * static_cast<double>(operands.elements_per_thread);
  const int passes = cached ? static_cast<int>(cached_flops_per_thread / flops_per_pass) + 1 : 1;
  const double products = static_cast<double>(operands.elements()) * passes;

  Comparison comparison;
  comparison.group = fmt::format("mxf {} {}", std::is_same_v<T, float> ? "float" : "double", group);
  comparison.variant = shape.name;
  comparison.size = shape.size;
  comparison.work = {products * static_cast<double>(shape.element_entries() * sizeof(T)), products * shape.flops(),
                     products * static_cast<double>(shape.output_entries()), std::is_same_v<T, float>, residency};
  comparison.plenum = cached ? single_calls(operands, passes) : batched_call(operands);
  if (!on_gpu) add_baselines(comparison, operands, passes);
  return comparison;
}

template <class T>
void add_rows(const Communicator& ranks, const Machine& machine, std::vector<Row>& rows) {
  // Room for the shared matrix, and for a thread's one element where that exceeds its share.
  const std::size_t slack = (std::size_t{1} << 20) * thread_count();
  const std::size_t streamed_bytes = uncached_bytes(ranks);
  const Array<T> storage("plenum::bench::operands", (streamed_bytes + slack) / sizeof(T));

  const auto add = [&](const std::string& group, const std::vector<Shape>& shapes, Residency residency) {
    const bool cached = residency == Residency::cache;
    for (const Shape& shape : shapes) {
      const Operands<T> operands(storage, shape, cached ? cached_bytes_per_thread * thread_count() : streamed_bytes);
      // Values that neither grow nor become denormal when one shape's output is the next one's input.
      Kokkos::deep_copy(Array<T>(operands.shared, shape.shared_entries()), T{1} / shape.n2);
      rows.push_back(measure(ranks, machine, compare(group, operands, residency), cached ? 30 : 6));
    }
  };
  Kokkos::deep_copy(storage, T{1});
  if (!on_gpu) {
    add("cached", three_shapes(1), Residency::cache);
    add("cached 3/2", over_integration_shapes(), Residency::cache);
  }
  // A CPU takes too long over these to try every size.
  add("streamed", three_shapes(on_gpu ? 1 : 4), Residency::memory);
}

}  // namespace

std::vector<Row> mxf_rows(const Communicator& ranks, const Machine& machine) {
  std::vector<Row> rows;
  add_rows<double>(ranks, machine, rows);
  add_rows<float>(ranks, machine, rows);
  return rows;
}

}  // namespace plenum::bench
