#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <plenum/monitor/history.hpp>

namespace plenum::monitor {
namespace {

std::vector<std::string_view> cells_of(std::string_view line) {
  std::vector<std::string_view> cells;
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find(',', begin), line.size());
    std::string_view cell = line.substr(begin, end - begin);
    constexpr std::string_view padding = " \t\r\"\xEF\xBB\xBF";
    cell.remove_prefix(std::min(cell.find_first_not_of(padding), cell.size()));
    cells.push_back(cell.substr(0, cell.find_last_not_of(padding) + 1));
    begin = end + 1;
  }
  return cells;
}

double number_in(std::string_view cell) {
  double value = std::nan("");
  std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return value;
}

}  // namespace

History summarise_history(const std::filesystem::path& file, double start) {
  std::ifstream stream(file);
  std::string header;
  std::getline(stream, header);
  const std::vector<std::string_view> names = cells_of(header);
  const auto time = static_cast<std::size_t>(std::find(names.begin(), names.end(), "time") - names.begin());
  if (time == names.size()) throw ComputationError("cannot read the times back from " + file.string());
  std::vector<std::vector<double>> columns(names.size());
  for (std::string line; std::getline(stream, line);) {
    const std::vector<std::string_view> cells = cells_of(line);
    if (cells.size() != names.size() || !(number_in(cells[time]) >= start - 1e-9 * std::abs(start))) continue;
    for (std::size_t k = 0; k < cells.size(); ++k) columns[k].push_back(number_in(cells[k]));
  }
  const std::vector<double>& times = columns[time];
  if (times.empty()) return {};
  History history{times.front(), times.back(), static_cast<std::int64_t>(times.size()), {}};
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k != time && names[k] != "step")
      history.columns.push_back({std::string(names[k]), columns[k].back(), summarise_series(times, columns[k])});
  }
  return history;
}

}  // namespace plenum::monitor
