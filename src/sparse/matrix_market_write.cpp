#include <fmt/core.h>

#include <array>
#include <charconv>
#include <plenum/core/files.hpp>
#include <plenum/sparse/matrix_market.hpp>

namespace plenum::sparse {
namespace {

void append_lines(const std::vector<double>& values, std::string& text) {
  constexpr std::size_t longest_line = 25;
  text.reserve(text.size() + longest_line * values.size());
  std::array<char, longest_line> line{};
  for (const double value : values) {
    text.append(line.data(), std::to_chars(line.data(), line.data() + line.size(), value).ptr) += '\n';
  }
}

}  // namespace

void write_vector(const Communicator& comm, const std::filesystem::path& path, const std::vector<double>& values) {
  const std::size_t length = comm.sum(values.size());
  std::string text = comm.rank() == 0 ? fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", length) : "";
  append_lines(values, text);
  write_in_turn(comm, path, text);
}

}  // namespace plenum::sparse
