#include <fmt/core.h>

#include <plenum/output/csv_file.hpp>

namespace plenum::output {

CsvFile::CsvFile(Communicator comm, const std::filesystem::path& path) : comm_(std::move(comm)) {
  on_first_rank(comm_, [&] { file_ = std::make_unique<File>(path, File::Mode::create); });
}

void CsvFile::append(const std::vector<NamedValue>& row) {
  on_first_rank(comm_, [&] {
    std::string header;
    std::string line;
    for (const NamedValue& cell : row) {
      const char separator = &cell == &row.back() ? '\n' : ',';
      header += cell.name + separator;
      line += fmt::format("{}{}", cell.value, separator);
    }
    file_->write(has_header_ ? line : header + line);
  });
  has_header_ = true;
}

void CsvFile::close() {
  on_first_rank(comm_, [&] { file_->close(); });
}

}  // namespace plenum::output
