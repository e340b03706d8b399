#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <utility>

namespace plenum {
namespace {

namespace fs = std::filesystem;

fs::path partial_path(fs::path path) { return path += partial_suffix; }

/// The path with its links followed. Neither it nor its partial twin may be a folder, a device or the like.
fs::path destination(const fs::path& path) {
  std::error_code error;
  fs::path finished = fs::weakly_canonical(path, error);
  if (error) cannot_write(path, error.message());
  for (const fs::path& name : {finished, partial_path(finished)}) {
    const fs::file_status status = fs::symlink_status(name, error);
    if (fs::exists(status) && !fs::is_regular_file(status))
      cannot_write(path, name.string() + " is not a regular file");
  }
  return finished;
}

void spare(const fs::path& input, const fs::path& path) {
  const fs::path finished = destination(path);
  std::error_code absent;
  if (fs::equivalent(input, finished, absent) || fs::equivalent(input, partial_path(finished), absent)) {
    cannot_write(path, "that would overwrite the input " + input.string());
  }
}

}  // namespace

void cannot_write(const fs::path& path, const std::string& cause) {
  const fs::path shown = path.extension() == partial_suffix ? fs::path(path).replace_extension() : path;
  throw ComputationError(fmt::format("cannot write {}: {}", shown.string(), cause));
}

File::File(fs::path path, Mode mode)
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

void File::truncate() {
  if (::ftruncate(descriptor_, offset_) != 0) fail();
}

void File::reserve(std::int64_t bytes) {
  while (::fallocate(descriptor_, 0, 0, bytes) != 0 && errno != EOPNOTSUPP) {
    if (errno != EINTR) fail();
  }
}

void File::sync() {
  if (::fsync(descriptor_) != 0) fail();
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void File::fail() const { cannot_write(path_, std::generic_category().message(errno)); }

NewFile::NewFile(Communicator comm, const fs::path& path) : comm_(std::move(comm)) {
  std::string finished;
  on_first_rank(comm_, [&] {
    // Messages keep the user's spelling unless a link leads elsewhere.
    const fs::path target = destination(path);
    std::error_code absent;
    finished = (fs::is_symlink(path, absent) ? target : path).string();
    File(partial_path(finished), File::Mode::create).close();
  });
  comm_.broadcast(finished, 0);
  finished_ = finished;
  partial_ = partial_path(finished_);
}

NewFile::~NewFile() {
  std::error_code ignored;
  if (comm_.rank() == 0 && !partial_.empty()) fs::remove(partial_, ignored);
}

void NewFile::publish() {
  on_first_rank(comm_, [&] {
    std::error_code error;
    fs::rename(partial_, finished_, error);
    if (error) cannot_write(finished_, error.message());
  });
  partial_.clear();
}

void write_in_turn(const Communicator& comm, const fs::path& path, std::string_view text) {
  write_sections(comm, path, {text});
}

void write_sections(const Communicator& comm, const fs::path& path, const std::vector<std::string_view>& sections) {
  NewFile result(comm, path);
  std::int64_t start = 0;
  for (const std::string_view part : sections) {
    const auto bytes = static_cast<std::int64_t>(part.size());
    const std::int64_t offset = start + comm.sum_before(bytes);
    comm.agree([&] {
      if (part.empty()) return;
      File file(result.partial(), File::Mode::join);
      file.seek(offset);
      file.write(part);
      file.close();
    });
    start += comm.sum(bytes);
  }
  result.publish();
}

void write_text(const Communicator& comm, const fs::path& path, std::string_view text) {
  write_in_turn(comm, path, comm.rank() == 0 ? text : std::string_view());
}

void check_output(const Communicator& comm, const fs::path& path, const std::vector<fs::path>& inputs) {
  try {
    on_first_rank(comm, [&] {
      for (const fs::path& input : inputs) spare(input, path);
    });
    const NewFile trial(comm, path);
  } catch (const ComputationError& error) {
    throw InputError(error.what());
  }
}

void on_first_rank(const Communicator& comm, const std::function<void()>& work) {
  comm.agree([&] {
    if (comm.rank() == 0) work();
  });
}

}  // namespace plenum
