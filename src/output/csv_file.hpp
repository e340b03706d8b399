// A table of numbers that grows by a row at a time, and can be read while it grows.
#pragma once
#include <plenum/core/files.hpp>

namespace plenum::output {

struct NamedValue {
  /// Letters, digits and underscores.
  std::string name;
  double value = 0;
};

/// Rank 0 writes it. Every call is collective, and throws one ComputationError on every rank.
class CsvFile {
 public:
  CsvFile(Communicator comm, const std::filesystem::path& path);

  /// The first row's names become the header.
  void append(const std::vector<NamedValue>& row);
  void close();

 private:
  Communicator comm_;
  std::unique_ptr<File> file_;
  bool has_header_ = false;
};

}  // namespace plenum::output
