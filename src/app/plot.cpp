// Hands the drawing to the Python package in scripts/plots, of which the build keeps a copy beside the program.
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {
namespace {

namespace fs = std::filesystem;

std::string python() {
  if (const char* chosen = std::getenv("PLENUM_PYTHON")) return chosen;
  return ::access(PLENUM_PYTHON, X_OK) == 0 ? PLENUM_PYTHON : "python3";
}

struct Outcome {
  int status = 0;
  std::string output;
};

Outcome run_program(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0)
    throw ComputationError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  Outcome outcome;
  char buffer[4096];
  for (ssize_t count = 0; (count = ::read(ends[0], buffer, sizeof buffer)) > 0;) outcome.output.append(buffer, count);
  ::close(ends[0]);
  if (error != 0) {
    throw ComputationError(fmt::format("cannot start {}: {}. Run scripts/setup, or name a Python in PLENUM_PYTHON",
                                       words[0], std::strerror(error)));
  }
  ::waitpid(child, &outcome.status, 0);
  return outcome;
}

Report draw(const PlotArguments& arguments) {
  const fs::path library = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/plenum";
  // Not `python -m`, which would look among the user's files first.
  constexpr const char* start =
      "import sys; sys.path[0] = sys.argv.pop(1); import runpy; runpy.run_module('plots', run_name='__main__')";
  std::vector<std::string> words{python(), "-B", "-c", start, library, arguments.folder};
  words.insert(words.end(), arguments.slices.begin(), arguments.slices.end());
  const Outcome outcome = run_program(words);
  const auto answer = nlohmann::json::parse(outcome.output, nullptr, false);
  if (answer.contains("error")) {
    const std::string message = answer["error"];
    if (WEXITSTATUS(outcome.status) == 2) throw InputError(message);
    throw ComputationError(message);
  }
  if (!answer.contains("files"))
    throw ComputationError(fmt::format("{} could not run the plots in {}", words[0], library.string()));
  std::string text;
  for (const std::string file : answer["files"]) text += fmt::format("Drew {}\n", file);
  return {text, answer.dump(2)};
}

}  // namespace

Report plot_command(const Communicator& comm, const PlotArguments& arguments) {
  Report report;
  on_first_rank(comm, [&] { report = draw(arguments); });
  return report;
}

}  // namespace plenum::app
