#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <plenum/core/errors.hpp>
#include <plenum/sparse/detail/text_file.hpp>

namespace plenum::sparse::detail {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{256} << 10;

[[noreturn]] void cannot_read(const std::filesystem::path& path, const std::string& cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

}  // namespace

std::int64_t file_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (error) cannot_read(path, error == std::errc::not_supported ? "it is not a regular file" : error.message());
  return static_cast<std::int64_t>(bytes);
}

void fail_at_line(const std::filesystem::path& path, std::int64_t line, const std::string& problem) {
  throw InputError(fmt::format("{}, line {}: {}", path.string(), line, problem));
}

LineReader::LineReader(const std::filesystem::path& path, std::int64_t begin, std::int64_t end)
    : path_(path),
      stream_(path, std::ios::binary),
      buffer_(buffer_bytes + 1),
      offset_(std::max<std::int64_t>(0, begin - 1)),
      end_(end) {
  if (!stream_.seekg(offset_)) cannot_read(path_, std::strerror(errno));
  std::string_view earlier_line;
  if (begin > 0) next(earlier_line);
}

std::size_t LineReader::fill() {
  std::size_t held = unread_.size();
  if (held > 0) std::memmove(buffer_.data(), unread_.data(), held);
  stream_.read(buffer_.data() + held, static_cast<std::streamsize>(buffer_bytes - held));
  if (stream_.bad()) cannot_read(path_, std::strerror(errno));
  held += stream_.gcount();
  if (held == 0) cannot_read(path_, "it shrank while being read");
  if (stream_.eof()) buffer_[held++] = '\n';
  unread_ = {buffer_.data(), held};
  const std::size_t length = unread_.find('\n');
  if (length == std::string_view::npos) {
    cannot_read(path_, fmt::format("the line at byte {} is longer than {} bytes", offset_, buffer_bytes));
  }
  return length;
}

}  // namespace plenum::sparse::detail
