#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <plenum/sparse/detail/direct_band.hpp>

namespace plenum::sparse::detail {
namespace {

using Graph = std::vector<std::vector<int>>;

/// The rows that can be reached from `root`, nearest first. It sets their marks to `mark`.
std::vector<int> breadth_first(const Graph& graph, int root, int mark, std::vector<int>& marks) {
  std::vector<int> queue{root};
  marks[root] = mark;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const int neighbour : graph[queue[next]]) {
      if (marks[neighbour] != mark) queue.push_back(neighbour);
      marks[neighbour] = mark;
    }
  }
  return queue;
}

/// Divides each entry by the largest that shares its `index`, and returns those divisors.
std::vector<double> scale_by(int BandEntry::*index, std::size_t size, std::vector<BandEntry>& entries) {
  std::vector<double> largest(size);
  for (const BandEntry& entry : entries) largest[entry.*index] = std::max(largest[entry.*index], std::abs(entry.value));
  std::replace(largest.begin(), largest.end(), 0.0, 1.0);
  for (BandEntry& entry : entries) entry.value /= largest[entry.*index];
  return largest;
}

}  // namespace

BandOrder reverse_cuthill_mckee(int size, const std::vector<BandEntry>& entries) {
  Graph graph(size);
  for (const BandEntry& entry : entries) graph[entry.row].push_back(entry.column);
  const auto has_fewer = [&](int a, int b) { return std::pair(graph[a].size(), a) < std::pair(graph[b].size(), b); };
  for (std::vector<int>& neighbours : graph) std::sort(neighbours.begin(), neighbours.end(), has_fewer);

  BandOrder order{std::vector<int>(size)};
  std::vector<int> marks(size);
  for (int seed = 0, place = size; seed < size; ++seed) {
    if (marks[seed] != 0) continue;
    // Each search starts where the last one ended, which leads to one end of the graph.
    std::vector<int> rows{seed};
    for (int search = 1; search <= 3; ++search) rows = breadth_first(graph, rows.back(), search, marks);
    for (const int row : rows) order.places[row] = --place;
  }
  for (const BandEntry& entry : entries)
    order.width = std::max(order.width, order.places[entry.row] - order.places[entry.column]);
  return order;
}

double BandFactors::Row::dot(int from, int to, const std::vector<double>& x) const {
  return std::inner_product(x.begin() + from, x.begin() + to, values.begin() + (from - first), 0.0);
}

void BandFactors::Row::subtract(const Row& pivot, int column) {
  if (at(column) == 0) return;
  if (end() < pivot.end()) values.resize(pivot.end() - first);
  double* own = &values[column - first];
  const double* other = &pivot.values[column - pivot.first];
  const double multiplier = own[0] /= other[0];
  const int count = pivot.end() - column;
  for (int k = 1; k < count; ++k) own[k] -= multiplier * other[k];
}

BandFactors::BandFactors(std::vector<BandEntry> entries, BandOrder order)
    : order_(std::move(order)), rows_(order_.places.size()), pivot_rows_(rows_.size(), -1) {
  row_scales_ = scale_by(&BandEntry::row, rows_.size(), entries);
  column_scales_ = scale_by(&BandEntry::column, rows_.size(), entries);
  store(entries);
  factorise();
}

void BandFactors::store(const std::vector<BandEntry>& entries) {
  for (Row& row : rows_) row.first = static_cast<int>(rows_.size());
  for (const BandEntry& entry : entries)
    rows_[entry.row].first = std::min(rows_[entry.row].first, order_.places[entry.column]);
  for (const BandEntry& entry : entries) {
    Row& row = rows_[entry.row];
    const std::size_t offset = order_.places[entry.column] - row.first;
    row.values.resize(std::max(row.values.size(), offset + 1));
    row.values[offset] += entry.value;
  }
}

void BandFactors::factorise() {
  const auto size = static_cast<int>(rows_.size());
  const double noise = 16 * std::numeric_limits<double>::epsilon() * std::sqrt(size);
  std::vector<int> waiting(size);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::stable_sort(waiting.begin(), waiting.end(), [&](int a, int b) { return rows_[a].first > rows_[b].first; });
  std::vector<int> active;
  for (int column = 0; column < size; ++column) {
    for (; !waiting.empty() && rows_[waiting.back()].first == column; waiting.pop_back())
      active.push_back(waiting.back());
    const auto best = std::max_element(active.begin(), active.end(), [&](int a, int b) {
      return std::abs(rows_[a].at(column)) < std::abs(rows_[b].at(column));
    });
    if (best != active.end() && std::abs(rows_[*best].at(column)) > noise) {
      Row& pivot = rows_[pivot_rows_[column] = *best];
      active.erase(best);
      pivot.values.shrink_to_fit();
      for (const int row : active) rows_[row].subtract(pivot, column);
      continue;
    }
    const auto is_spent = [&](int row) {
      for (int k = column; k < rows_[row].end(); ++k) {
        if (std::abs(rows_[row].at(k)) > noise) return false;
      }
      return true;
    };
    active.erase(std::remove_if(active.begin(), active.end(), is_spent), active.end());
  }
}

void BandFactors::solve(std::vector<double>& values) const {
  const auto size = static_cast<int>(rows_.size());
  std::vector<double> x(size);
  for (int column = 0; column < size; ++column) {
    const int row = pivot_rows_[column];
    if (row >= 0) x[column] = values[row] / row_scales_[row] - rows_[row].dot(rows_[row].first, column, x);
  }
  for (int column = size - 1; column >= 0; --column) {
    if (pivot_rows_[column] < 0) continue;
    const Row& row = rows_[pivot_rows_[column]];
    x[column] = (x[column] - row.dot(column + 1, row.end(), x)) / row.at(column);
  }
  for (int k = 0; k < size; ++k) values[k] = x[order_.places[k]] / column_scales_[k];
}

}  // namespace plenum::sparse::detail
