#include <fmt/core.h>

#include <plenum/core/errors.hpp>
#include <plenum/output/checkpoint.hpp>

namespace plenum::output {
namespace {

using physics::Box;
using physics::Rows;

constexpr const char* format_name = "plenum checkpoint";
/// Goes up when an array is removed or changes its meaning. Every earlier version must still be read.
constexpr int format_version = 1;

}  // namespace

CheckpointWriter::CheckpointWriter(const Communicator& comm, const std::filesystem::path& path)
    : comm_(comm), file_(Hdf5File::create(comm, path)) {
  file_.set_attribute("format", format_name);
  file_.set_attribute("version", format_version);
}

void CheckpointWriter::put_numbers(const std::string& name, const std::vector<double>& values) {
  file_.write_list(name, values);
}

void CheckpointWriter::put_text(const std::string& name, const std::string& text) { file_.write_list(name, text); }

void CheckpointWriter::put_box(const std::string& name, const Box& box, const double* values) {
  file_.write(name, box, values);
}

void CheckpointWriter::put_rows(const std::string& name, const Rows& rows, int width, const double* values) {
  file_.write(name, place(rows, width), values);
}

void CheckpointWriter::put_rows(const std::string& name, const Rows& rows, int width, const float* values) {
  file_.write(name, place(rows, width), values);
}

Box CheckpointWriter::place(const Rows& rows, int width) {
  const auto [entry, is_new] = row_boxes_.try_emplace(rows.name);
  Box& list = entry->second;
  if (is_new) {
    list = in_turn(comm_, rows.numbers.size());
    file_.write(rows.name, list, rows.numbers.data());
  }
  return {{list.shape[0], width}, {list.start[0], 0}, {list.count[0], width}};
}

CheckpointReader::CheckpointReader(const Communicator& comm, const std::filesystem::path& path)
    : comm_(comm), path_(path), file_(Hdf5File::open(comm, path)) {
  if (file_.text_attribute("format") != format_name) throw InputError(path_ + " is not a checkpoint of Plenum");
  const double version = file_.number_attribute("version");
  if (!(version <= format_version)) {
    throw InputError(fmt::format("{} has format version {}, and this release of Plenum reads up to {}", path_, version,
                                 format_version));
  }
  file_.verify();
}

std::vector<double> CheckpointReader::numbers(const std::string& name) const { return file_.read_list<double>(name); }

std::string CheckpointReader::text(const std::string& name) const {
  const std::vector<char> letters = file_.read_list<char>(name);
  return {letters.begin(), letters.end()};
}

std::vector<double> CheckpointReader::box(const std::string& name, const Box& box) const {
  return file_.read<double>(name, box);
}

std::vector<double> CheckpointReader::rows(const std::string& name, const Rows& rows) const {
  const GlobalIndex width = shape(name).back();
  const GlobalIndex length = shape(rows.name).front();
  std::vector<Box> boxes;
  for (const RowRun& run : runs_of(rows)) boxes.push_back({{length, width}, {run.first, 0}, {run.count, width}});
  return file_.read<double>(name, boxes);
}

const std::vector<RowRun>& CheckpointReader::runs_of(const Rows& rows) const {
  const auto known = found_.find(rows.name);
  if (comm_.min(known != found_.end() && known->second.numbers == rows.numbers)) return known->second.runs;
  const auto stored = file_.read<GlobalIndex>(rows.name, even_share(comm_, shape(rows.name).front()));
  return (found_[rows.name] = {rows.numbers, find_rows(comm_, path_, stored, rows.numbers)}).runs;
}

}  // namespace plenum::output
