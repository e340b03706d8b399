#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/output/results_folder.hpp>
#include <regex>

namespace plenum::output {
namespace {

namespace fs = std::filesystem;

constexpr const char* summary_name = "summary.json";
constexpr const char* monitors_name = "monitors.csv";

std::string metafile_name() { return fmt::format("{}.nek5000", field_stem); }
std::string field_prefix() { return fmt::format("{}0.f", field_stem); }

bool is_result(const fs::path& file) {
  const std::string name = (file.extension() == partial_suffix ? file.stem() : file.filename()).string();
  const std::string prefix = field_prefix();
  const bool is_field = name.rfind(prefix, 0) == 0 && name.size() >= prefix.size() + 5 &&
                        name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
  const bool is_observation =
      std::regex_match(name, std::regex(R"(plots\.json|(profile_[xyzr]|line_\w+)\.csv|(mean|wall_\w+)\.vtkhdf)"));
  return is_field || is_observation || name == summary_name || name == monitors_name || name == metafile_name();
}

}  // namespace

ResultsFolder::ResultsFolder(Communicator comm, fs::path path, bool overwrite)
    : comm_(std::move(comm)), path_(std::move(path)), overwrite_(overwrite) {
  as_input_error([&] { refuse_to_overwrite(); });
}

void ResultsFolder::claim() const {
  as_input_error([&] {
    // Another run may have started here during the set-up.
    refuse_to_overwrite();
    fs::create_directories(path_);
    if (::access(path_.c_str(), W_OK) != 0) throw std::system_error(errno, std::generic_category());
    for (const fs::path& file : earlier_results()) fs::remove(file);
  });
}

void ResultsFolder::write_summary(const std::string& json) const {
  write_text(comm_, path_ / summary_name, json + "\n");
}

fs::path ResultsFolder::monitors() const { return path_ / monitors_name; }
fs::path ResultsFolder::metafile() const { return path_ / metafile_name(); }
fs::path ResultsFolder::field(int number) const { return path_ / fmt::format("{}{:05}", field_prefix(), number); }

void ResultsFolder::as_input_error(const std::function<void()>& work) const {
  on_first_rank(comm_, [&] {
    try {
      work();
    } catch (const std::system_error& error) {
      throw InputError(fmt::format("cannot use {} as the output folder: {}", path_.string(), error.code().message()));
    }
  });
}

std::vector<fs::path> ResultsFolder::earlier_results() const {
  std::vector<fs::path> files;
  if (!fs::exists(path_)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (is_result(entry.path())) files.push_back(entry.path());
  }
  return files;
}

void ResultsFolder::refuse_to_overwrite() const {
  if (earlier_results().empty() || overwrite_) return;
  throw InputError(fmt::format(
      "{} holds the results of an earlier run; choose another folder with --output, or replace them with --overwrite",
      path_.string()));
}

}  // namespace plenum::output
