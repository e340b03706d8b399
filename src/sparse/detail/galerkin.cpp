#include <algorithm>
#include <plenum/sparse/detail/galerkin.hpp>

namespace plenum::sparse::detail {
namespace {

/// The terms of the sum of factors[k] times row rows[k] of the matrix.
template <class Add>
void add_multiples(Index count, const int* rows, const double* factors, const Csr& matrix, const Add& add) {
  const Index* starts = matrix.starts.data();
  const int* columns = matrix.columns.data();
  const double* values = matrix.values.data();
  for (Index k = 0; k < count; ++k) {
    const double factor = factors[k];
    for (Index j = starts[rows[k]], end = starts[rows[k] + 1]; j < end; ++j) add(columns[j], factor * values[j]);
  }
}

/// The terms of the rows of left times right, from row `first` on.
auto product_terms(const Csr& left, int first, const Csr& right) {
  return [starts = left.starts.data() + first, inner = left.columns.data(), factors = left.values.data(), &right](
             int row, const auto& add) {
    add_multiples(starts[row + 1] - starts[row], inner + starts[row], factors + starts[row], right, add);
  };
}

/// The terms of the rows of R A P, from row `first` on. It holds one row of R A at a time, since all of that or of A P
/// would be the largest array of a set-up.
class TripleTerms {
 public:
  TripleTerms(const Csr& R, int first, const Csr& A, const Csr& P) : R_(R), first_(first), A_(A), P_(P) {}

  template <class Add>
  void operator()(int row, const Add& add) const {
    if (!sums_) sums_.emplace(A_.width);
    std::size_t room = 1;
    for (Index k = R_.starts(first_ + row); k < R_.starts(first_ + row + 1); ++k)
      room += A_.starts(R_.columns(k) + 1) - A_.starts(R_.columns(k));
    if (room > columns_.size()) {
      columns_.resize(room);
      values_.resize(room);
    }
    const Index count = sums_->collect(row, product_terms(R_, first_, A_), columns_.data(), values_.data());
    add_multiples(count, columns_.data(), values_.data(), P_, add);
  }

 private:
  const Csr& R_;
  int first_;
  const Csr& A_;
  const Csr& P_;
  mutable std::optional<RowSums> sums_;
  mutable std::vector<int> columns_;
  mutable std::vector<double> values_;
};

void clear_null_rows(const Csr& fine, const Csr& restriction, int first, const Csr& coarse) {
  for (int row = 0; row < coarse.rows; ++row) {
    const Index term = restriction.starts(first + row);
    if (term == restriction.starts(first + row + 1)) continue;
    clear_if_null(coarse, row, [&] {
      return restriction.values(term) * restriction.values(term) * magnitude(fine, restriction.columns(term));
    });
  }
}

struct RemoteEntry {
  RowId row;
  RowId column;
  double value;
};

struct Arrival {
  int row;
  int column;
  double value;
};

/// With columns numbered as an Operator's.
Operator renumbered(const Communicator& comm, Csr csr, const CoarseColumns& columns) {
  std::vector<RowId> foreign;
  for (Index k = 0; comm.size() > 1 && k < csr.entries(); ++k) {
    if (csr.columns(k) >= csr.rows) foreign.push_back(columns.id(csr.columns(k)));
  }
  const Ghosts ghosts(comm, std::move(foreign));
  csr.width = csr.rows + ghosts.size();
  if (ghosts.size() == 0) return {csr, ghosts};
  const HostArray<int> before =
      std::exchange(csr.columns, allocate_host<int>("plenum::sparse::columns", csr.entries()));
  for (Index k = 0; k < csr.entries(); ++k) {
    csr.columns(k) = before(k) < csr.rows ? before(k) : csr.rows + ghosts.index_of(columns.id(before(k)));
  }
  return {csr, ghosts};
}

}  // namespace

GalerkinProduct::GalerkinProduct(const Csr& matrix, Prolongator prolongator) : prolongator_(std::move(prolongator)) {
  const Communicator& comm = prolongator_.ghosts.comm;
  CoarseColumns& columns = prolongator_.columns;
  const int own = columns.own();
  const Csr& P = prolongator_.csr;
  restriction = transposed(P, matrix.rows, own + prolongator_.ghosts.size());

  foreign_rows_ = collect_rows(restriction.rows - own, P.width, TripleTerms(restriction, own, matrix, P));
  clear_null_rows(matrix, restriction, own, foreign_rows_);
  Mail<RemoteEntry> outgoing;
  for (int row = 0; row < foreign_rows_.rows; ++row) {
    const RowId id = columns.id(own + row);
    for (Index k = foreign_rows_.starts(row); k < foreign_rows_.starts(row + 1); ++k) {
      outgoing[rank_of(id)].push_back({id, columns.id(foreign_rows_.columns(k)), foreign_rows_.values(k)});
    }
  }
  const Mail<RemoteEntry> incoming = comm.deliver(outgoing);
  plan_.emplace(comm, neighbours_of(outgoing, incoming));
  std::vector<Arrival> arriving;
  for (const auto& [rank, entries] : incoming) {
    for (const RemoteEntry& entry : entries)
      arriving.push_back({row_of(entry.row), columns.column(entry.column), entry.value});
  }

  // Places for what arrives.
  std::vector<Arrival> by_row = arriving;
  const auto earlier = [](const Arrival& a, const Arrival& b) { return a.row < b.row; };
  std::stable_sort(by_row.begin(), by_row.end(), earlier);
  own_rows_ = collect_rows(
      own, columns.size(), [&, own_terms = TripleTerms(restriction, 0, matrix, P)](int row, const auto& add) {
        own_terms(row, add);
        const auto [first, end] = std::equal_range(by_row.begin(), by_row.end(), Arrival{row, 0, 0}, earlier);
        std::for_each(first, end, [&](const Arrival& arrival) { add(arrival.column, 0); });
      });
  clear_null_rows(matrix, restriction, 0, own_rows_);
  const int* found = own_rows_.columns.data();
  for (const auto& [row, column, value] : arriving) {
    arrivals_.push_back(std::find(found + own_rows_.starts(row), found + own_rows_.starts(row + 1), column) - found);
    own_rows_.values(arrivals_.back()) += value;
  }
  result_ = renumbered(comm, own_rows_, columns);
}

void GalerkinProduct::update(const Csr& matrix) const {
  const auto multiply = [&](const Csr& rows, int first) {
    update_rows(rows, TripleTerms(restriction, first, matrix, prolongator_.csr));
    clear_null_rows(matrix, restriction, first, rows);
  };
  std::vector<double> arrived(arrivals_.size());
  multiply(foreign_rows_, own_rows_.rows);
  plan_->start(foreign_rows_.values.data(), arrived.data(), sizeof(double));
  multiply(own_rows_, 0);
  plan_->finish();
  for (std::size_t k = 0; k < arrived.size(); ++k) own_rows_.values(arrivals_[k]) += arrived[k];
}

}  // namespace plenum::sparse::detail
