#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <plenum/output/csv_file.hpp>
#include <sstream>

namespace plenum::output {
namespace {

/// False also for a line that a crash has cut short.
bool read_whole_line(std::istream& file, std::string& line) { return std::getline(file, line) && !file.eof(); }

std::string without_return(const std::string& line) { return line.substr(0, line.find('\r')); }

std::vector<std::string> names_in(const std::string& header) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::istringstream cells(without_return(header).substr(header.rfind(byte_order_mark, 0) == 0 ? 3 : 0));
  std::vector<std::string> names;
  for (std::string name; std::getline(cells, name, ',');) names.push_back(name);
  return names;
}

}  // namespace

void CsvFile::open() {
  if (is_open_) return;
  std::string header;
  std::int64_t kept = 0;
  on_first_rank(comm_, [&] {
    std::ifstream earlier(path_, std::ios::binary);
    std::int64_t bytes = 0;
    if (rows_ > 0 && read_whole_line(earlier, header)) bytes = earlier.tellg();
    if (bytes > 0 && header.find_first_of("; \t\"=") != std::string::npos) {
      throw InputError(fmt::format(
          "{} has been saved in another form, so rows cannot be added; move it out of the folder", path_.string()));
    }
    for (std::string line; bytes > 0 && kept < rows_ && read_whole_line(earlier, line);) {
      if (without_return(line).empty()) continue;
      bytes = earlier.tellg();
      ++kept;
    }
    if (bytes == 0) header.clear();
    file_ = std::make_unique<File>(path_, bytes > 0 ? File::Mode::join : File::Mode::create);
    file_->seek(bytes);
    file_->truncate();
  });
  comm_.broadcast(header, 0);
  columns_ = names_in(header);
  rows_ = comm_.max(kept);
  is_open_ = true;
}

void CsvFile::add_columns(const std::vector<NamedValue>& row) {
  std::string padding;
  for (const NamedValue& cell : row) {
    if (std::find(columns_.begin(), columns_.end(), cell.name) != columns_.end()) continue;
    columns_.push_back(cell.name);
    padding += ",nan";
  }
  if (padding.empty()) return;
  NewFile wider(comm_, path_);
  on_first_rank(comm_, [&] {
    file_ = std::make_unique<File>(wider.partial(), File::Mode::join);
    file_->write(fmt::format("{}\n", fmt::join(columns_, ",")));
    std::ifstream earlier(path_, std::ios::binary);
    std::string line;
    for (read_whole_line(earlier, line); read_whole_line(earlier, line);) {
      if (!without_return(line).empty()) file_->write(fmt::format("{}{}\n", without_return(line), padding));
    }
    if (rows_ > 0) file_->sync();
  });
  wider.publish();
}

void CsvFile::append(const std::vector<NamedValue>& row) {
  open();
  add_columns(row);
  on_first_rank(comm_, [&] {
    std::vector<double> values(columns_.size(), NAN);
    for (const NamedValue& cell : row) {
      values[std::find(columns_.begin(), columns_.end(), cell.name) - columns_.begin()] = cell.value;
    }
    file_->write(fmt::format("{}\n", fmt::join(values, ",")));
  });
  ++rows_;
}

void CsvFile::sync() {
  open();
  on_first_rank(comm_, [&] { file_->sync(); });
}

}  // namespace plenum::output
