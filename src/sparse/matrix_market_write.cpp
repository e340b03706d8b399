#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <plenum/sparse/matrix_market.hpp>

namespace plenum::sparse {
namespace {

namespace fs = std::filesystem;

// Where a file is written, and what it is then renamed to. Links are followed, so that they are not replaced.
class Destination {
 public:
  explicit Destination(const fs::path& path) : given_(path) {
    std::error_code error;
    finished_ = fs::weakly_canonical(path, error);
    if (error) fail(error.message());
    partial_ = finished_.string() + ".partial";
    for (const fs::path& name : {finished_, partial_}) {
      const fs::file_status status = fs::symlink_status(name, error);
      if (fs::exists(status) && !fs::is_regular_file(status)) fail(name.string() + " is not a regular file");
    }
  }

  void spare(const fs::path& input) const {
    std::error_code absent;
    if (fs::equivalent(input, finished_, absent) || fs::equivalent(input, partial_, absent)) {
      fail("that would overwrite the input " + input.string());
    }
  }

  void create() const { write(std::ios::trunc, 0, ""); }
  void write_at(std::int64_t offset, const std::string& text) const { write(std::ios::in, offset, text); }

  void publish() const {
    std::error_code error;
    fs::rename(partial_, finished_, error);
    if (error) fail(error.message());
  }

  void discard() const {
    std::error_code ignored;
    fs::remove(partial_, ignored);
  }

 private:
  void write(std::ios::openmode mode, std::int64_t offset, const std::string& text) const {
    std::ofstream file(partial_, std::ios::binary | mode);
    if (file.seekp(offset) << text) file.close();
    if (!file) fail(std::strerror(errno));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw ComputationError(fmt::format("cannot write {}: {}", given_.string(), cause));
  }

  fs::path given_;
  fs::path finished_;
  fs::path partial_;
};

void append_lines(const std::vector<double>& values, std::string& text) {
  constexpr std::size_t longest_line = 25;
  text.reserve(text.size() + longest_line * values.size());
  std::array<char, longest_line> line{};
  for (const double value : values) {
    text.append(line.data(), std::to_chars(line.data(), line.data() + line.size(), value).ptr) += '\n';
  }
}

}  // namespace

void write_in_turn(const Communicator& comm, const fs::path& path, const std::string& text) {
  const bool first = comm.rank() == 0;
  const std::int64_t offset = comm.sum_before(static_cast<std::int64_t>(text.size()));
  comm.agree([&] {
    if (first) Destination(path).create();
  });
  try {
    comm.agree([&] { Destination(path).write_at(offset, text); });
    comm.agree([&] {
      if (first) Destination(path).publish();
    });
  } catch (const ComputationError&) {
    if (first) Destination(path).discard();
    throw;
  }
}

void write_vector(const Communicator& comm, const fs::path& path, const std::vector<double>& values) {
  const std::size_t length = comm.sum(values.size());
  std::string text = comm.rank() == 0 ? fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", length) : "";
  append_lines(values, text);
  write_in_turn(comm, path, text);
}

void check_output(const Communicator& comm, const fs::path& path, const std::vector<fs::path>& inputs) {
  comm.agree([&] {
    if (comm.rank() > 0) return;
    try {
      const Destination destination(path);
      for (const fs::path& input : inputs) destination.spare(input);
      destination.create();
      destination.discard();
    } catch (const ComputationError& error) {
      throw InputError(error.what());
    }
  });
}

}  // namespace plenum::sparse
