#include <fmt/core.h>

#include <exception>
#include <plenum/mesh/detail/slices.hpp>
#include <plenum/mesh/detail/text_lines.hpp>

namespace plenum::mesh {
namespace {

constexpr GlobalIndex lines_per_mark = 4096;

}  // namespace

TextLines::TextLines(const std::filesystem::path& path)
    : path_(path), bytes_(file_bytes(path)), reader_(path, 0, bytes_) {}

void TextLines::index(const Communicator& comm) {
  const Slices shares{bytes_, comm.size()};
  Mark passed;
  comm.agree([&] {
    LineReader reader(path_, shares.begin(comm.rank()), shares.end(comm.rank()));
    passed.offset = reader.offset();
    for (std::string_view line; reader.next(line); passed.offset = reader.offset()) {
      if (passed.lines % lines_per_mark == 0) marks_.push_back(passed);
      ++passed.lines;
      passed.filled += trimmed(line).empty() ? 0 : 1;
    }
  });
  const GlobalIndex lines_before = comm.sum_before(passed.lines);
  const GlobalIndex filled_before = comm.sum_before(passed.filled);
  for (Mark& mark : marks_) mark = {mark.offset, mark.lines + lines_before, mark.filled + filled_before};
  filled_ = comm.sum(passed.filled);
  for (const RankGroups& groups : meeting_.emplace(comm).stages()) {
    std::vector<GlobalIndex>& starts = group_starts_.emplace_back(groups.count(), filled_);
    starts[groups.own()] = filled_before;
    groups.comm().reduce(Reduction::min, starts.data(), groups.count());
  }
}

bool TextLines::look_up(std::map<GlobalIndex, Mark>& wanted) const {
  if (!meeting_ || meeting_->stages().front().comm().max(wanted.size()) == 0) return false;
  const auto group_of = [&](std::size_t stage, GlobalIndex position) {
    const std::vector<GlobalIndex>& starts = group_starts_[stage];
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), position) - starts.begin()) - 1;
  };
  const auto mark_before = [&](GlobalIndex position, const Mark& /*blank*/) {
    return std::partition_point(marks_.begin(), marks_.end(), [&](const Mark& m) { return m.filled <= position; })[-1];
  };
  meeting_->hold(
      wanted, group_of, [](Mark& /*blank*/, const Mark& /*other*/) {}, mark_before);
  return true;
}

void TextLines::together(const std::function<void()>& work) {
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  for (std::map<GlobalIndex, Mark> nothing; look_up(nothing);) {
  }
  if (error) std::rethrow_exception(error);
}

bool TextLines::next(std::string_view& line) {
  do {
    if (!reader_.next(line)) return false;
    ++at_.lines;
  } while (trimmed(line).empty());
  ++at_.filled;
  return true;
}

std::string_view TextLines::require(const char* meaning) {
  std::string_view line;
  if (!next(line)) throw LineError(fmt::format("truncated: expected {} but found the end of the file", meaning));
  return line;
}

void TextLines::seek(GlobalIndex position) {
  if (position < at_.filled || position - at_.filled > 2 * lines_per_mark) {
    // Rounded, so that the questions of many ranks merge.
    std::map<GlobalIndex, Mark> wanted{{std::min(position, filled_ - 1) / lines_per_mark * lines_per_mark, {}}};
    look_up(wanted);
    at_ = wanted.begin()->second;
    reader_ = {path_, at_.offset, bytes_};
  }
  while (at_.filled < position) require("more lines");
}

}  // namespace plenum::mesh
