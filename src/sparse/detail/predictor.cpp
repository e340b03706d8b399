#include <algorithm>
#include <plenum/sparse/detail/predictor.hpp>
#include <utility>

namespace plenum::sparse::detail {
namespace {

constexpr int most_terms = 8;
constexpr int double_terms = 3;

struct Table {
  double* low[double_terms];
  float* high[most_terms - double_terms];
  double unit;

  [[nodiscard]] KOKKOS_FUNCTION double at(int term, Index i) const {
    return term < double_terms ? low[term][i] : unit * high[term - double_terms][i];
  }
};

Table table_of(const std::vector<Array<double>>& low, const std::vector<Array<float>>& high, double unit) {
  Table table{{}, {}, unit};
  for (std::size_t k = 0; k < low.size(); ++k) table.low[k] = low[k].data();
  for (std::size_t k = 0; k < high.size(); ++k) table.high[k] = high[k].data();
  return table;
}

template <class T>
void resize(std::vector<Array<T>>& differences, int count, Index size) {
  differences.resize(count);
  if (count > 0 && differences.back().size() == 0) differences.back() = allocate<T>("plenum::sparse::difference", size);
}

}  // namespace

bool Predictor::predict(Shape shape, double* x) const {
  if (terms_ == 0) return false;
  const Table table = table_of(differences_, high_differences_, unit_);
  for_each(
      "plenum::sparse::predict", shape, terms_,
      KOKKOS_LAMBDA(At at) { x[at.i] = (at.pass == 0 ? 0 : x[at.i]) + table.at(at.pass, at.i); });
  return true;
}

void Predictor::record(const krylov::PlainSpace<double>& space, const double* x, Array<double>& work_vector) {
  double* work = work_vector.data();
  if (differences_.empty()) {
    assign(space.shape, 1, x, work);
    differences_.push_back(std::exchange(work_vector, {}));
    terms_ = 1;
    return;
  }
  // The table grows only while its last row is of use.
  const auto known = static_cast<int>(differences_.size() + high_differences_.size());
  const int count = std::min({known + 1, terms_ + 2, most_terms});
  resize(differences_, std::min(count, double_terms), space.size());
  resize(high_differences_, std::max(0, count - double_terms), space.size());
  const Table table = table_of(differences_, high_differences_, std::exchange(unit_, last_norm_));
  const double per_unit = 1 / unit_;
  // The new difference k is what a prediction from k terms missed by.
  double misses[most_terms];
  sum_each(
      "plenum::sparse::record_solution", space.shape, count,
      KOKKOS_LAMBDA(At at) {
        const double difference = at.pass == 0 ? x[at.i] : work[at.i];
        work[at.i] = difference - table.at(at.pass, at.i);
        if (at.pass < double_terms) {
          table.low[at.pass][at.i] = difference;
        } else {
          table.high[at.pass - double_terms][at.i] = static_cast<float>(per_unit * difference);
        }
        return difference * difference;
      },
      misses);
  space.comm.reduce(Reduction::sum, misses, count);
  if (std::isnormal(misses[0])) last_norm_ = std::sqrt(misses[0]);
  terms_ = static_cast<int>(std::min_element(misses, misses + count) - misses);
  if (terms_ == count - 1) terms_ = count;
}

}  // namespace plenum::sparse::detail
