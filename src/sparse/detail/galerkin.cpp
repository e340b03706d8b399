#include <algorithm>
#include <plenum/sparse/detail/galerkin.hpp>

namespace plenum::sparse::detail {
namespace {

/// The terms of the rows of left times right, from row `first` on.
auto product_terms(const Csr& left, int first, const Csr& right) {
  return [left_starts = left.starts.data() + first, inner = left.columns.data(), factors = left.values.data(),
          starts = right.starts.data(), columns = right.columns.data(),
          values = right.values.data()](int row, const auto& add) {
    for (Index k = left_starts[row], last = left_starts[row + 1]; k < last; ++k) {
      const double factor = factors[k];
      for (Index j = starts[inner[k]], end = starts[inner[k] + 1]; j < end; ++j) add(columns[j], factor * values[j]);
    }
  };
}

/// The same for a plain prolongator, which sums the rows of each aggregate and renames their columns. Most terms stay
/// within the aggregate; sorting those out first keeps them from queueing for one sum in memory.
auto aggregate_terms(const Csr& members, const Csr& matrix, const int* targets) {
  return [member_starts = members.starts.data(), rows = members.columns.data(), &matrix, starts = matrix.starts.data(),
          columns = matrix.columns.data(), values = matrix.values.data(), targets](int aggregate, const auto& add) {
    constexpr int room = 128;
    int outside[room];
    double couplings[room];
    int count = 0;
    const auto flush = [&] {
      for (int k = 0; k < count; ++k) add(outside[k], couplings[k]);
      count = 0;
    };
    double inside = 0;
    for (Index k = member_starts[aggregate], last = member_starts[aggregate + 1]; k < last; ++k) {
      matrix.prefetch_after(rows[k]);
      for (Index j = starts[rows[k]], end = starts[rows[k] + 1]; j < end; ++j) {
        const int leaves = static_cast<int>((outside[count] = targets[columns[j]]) != aggregate);
        couplings[count] = values[j];
        inside += (1 - leaves) * values[j];
        if ((count += leaves) == room) flush();
      }
    }
    add(aggregate, inside);
    flush();
  };
}

double magnitude(const Csr& matrix, int row) {
  double sum = 0;
  for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) sum += std::abs(matrix.values(k));
  return sum;
}

// A singular component that shrinks to one row leaves only round-off there, which must not be divided by.
void clear_null_rows(const Csr& fine, const Csr& restriction, int first, const Csr& coarse) {
  constexpr double round_off = 1e-12;
  for (int row = 0; row < coarse.rows; ++row) {
    const Index term = restriction.starts(first + row);
    if (term == restriction.starts(first + row + 1) || coarse.starts(row + 1) - coarse.starts(row) > 2) continue;
    const double expected =
        restriction.values(term) * restriction.values(term) * magnitude(fine, restriction.columns(term));
    if (magnitude(coarse, row) < round_off * expected) {
      std::fill(coarse.values.data() + coarse.starts(row), coarse.values.data() + coarse.starts(row + 1), 0.0);
    }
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

auto GalerkinProduct::coarse_terms(const Csr& matrix, int first) const {
  return [is_plain = prolongator_.kind == Coarsening::plain,
          plain = aggregate_terms(restriction, matrix, prolongator_.targets.data()),
          smoothed = product_terms(restriction, first, product_)](int row, const auto& add) {
    return is_plain ? plain(row, add) : smoothed(row, add);
  };
}

GalerkinProduct::GalerkinProduct(const Csr& matrix, Prolongator prolongator) : prolongator_(std::move(prolongator)) {
  const Communicator& comm = prolongator_.ghosts.comm;
  CoarseColumns& columns = prolongator_.columns;
  const int own = columns.own();
  const Csr& P = prolongator_.csr;
  // Room that stays unused takes no memory.
  const Index expected = 3 * matrix.entries() + 1;
  restriction = transposed(prolongator_.matrix(), matrix.rows, own + prolongator_.ghosts.size());
  if (prolongator_.kind == Coarsening::smoothed)
    product_ = collect_rows(matrix.rows, P.width, expected, product_terms(matrix, 0, P));

  foreign_rows_ = collect_rows(restriction.rows - own, P.width, expected, coarse_terms(matrix, own));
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

  // Places for what arrives. A plain prolongator sends nothing, so its mark for no column is still the width.
  std::vector<Arrival> by_row = arriving;
  const auto earlier = [](const Arrival& a, const Arrival& b) { return a.row < b.row; };
  std::stable_sort(by_row.begin(), by_row.end(), earlier);
  own_rows_ =
      collect_rows(own, columns.size(), expected, [&, own_terms = coarse_terms(matrix, 0)](int row, const auto& add) {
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
  if (prolongator_.kind == Coarsening::smoothed) update_rows(product_, product_terms(matrix, 0, prolongator_.csr));
  const auto multiply = [&](const Csr& rows, int first) {
    update_rows(rows, coarse_terms(matrix, first));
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
