#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <plenum/core/errors.hpp>
#include <plenum/output/file.hpp>
#include <utility>

namespace plenum::output {
namespace {

[[noreturn]] void cannot_write(const std::filesystem::path& path, std::error_code cause) {
  throw ComputationError(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

}  // namespace

File::File(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | (mode == Mode::create ? O_CREAT | O_TRUNC : 0), 0666)) {
  if (descriptor_ < 0) fail();
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::write(const void* data, std::size_t bytes) {
  const char* next = static_cast<const char*>(data);
  while (bytes > 0) {
    const ssize_t written = ::pwrite(descriptor_, next, bytes, offset_);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    next += written;
    offset_ += written;
    bytes -= written;
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void File::fail() const { cannot_write(path_, {errno, std::generic_category()}); }

std::filesystem::path partial_path(std::filesystem::path path) { return path += partial_suffix; }

void publish(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::rename(partial_path(path), path, error);
  if (error) cannot_write(path, error);
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  File file(partial_path(path), File::Mode::create);
  file.write(text);
  file.close();
  publish(path);
}

void on_first_rank(const Communicator& comm, const std::function<void()>& work) {
  comm.agree([&] {
    if (comm.rank() == 0) work();
  });
}

}  // namespace plenum::output
