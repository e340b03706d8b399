#include <fmt/core.h>

#include <plenum/core/errors.hpp>
#include <plenum/output/row_places.hpp>
#include <unordered_map>

namespace plenum::output {
namespace {

struct Pair {
  GlobalIndex key;
  GlobalIndex value;
};

/// Sends each number, with its place counted from `first`, to the rank that looks after it.
Mail<Pair> to_keepers(const Communicator& comm, const std::vector<GlobalIndex>& numbers, GlobalIndex first) {
  Mail<Pair> mail;
  // In blocks, so that a rank whose numbers lie close together writes to few others.
  constexpr std::uint64_t block = 256;
  for (const GlobalIndex number : numbers) {
    mail[static_cast<int>(static_cast<std::uint64_t>(number) / block % comm.size())].push_back({number, first++});
  }
  return comm.deliver(mail);
}

}  // namespace

physics::Box in_turn(const Communicator& comm, std::size_t count) {
  const auto own = static_cast<GlobalIndex>(count);
  return {{comm.sum(own)}, {comm.sum_before(own)}, {own}};
}

physics::Box even_share(const Communicator& comm, GlobalIndex length) {
  const GlobalIndex first = length * comm.rank() / comm.size();
  return {{length}, {first}, {length * (comm.rank() + 1) / comm.size() - first}};
}

std::vector<RowRun> find_rows(const Communicator& comm, const std::string& file, const std::vector<GlobalIndex>& stored,
                              const std::vector<GlobalIndex>& wanted) {
  std::unordered_map<GlobalIndex, GlobalIndex> directory;
  for (const auto& [rank, pairs] : to_keepers(comm, stored, in_turn(comm, stored.size()).start[0])) {
    for (const auto& [number, place] : pairs) directory[number] = place;
  }
  const Mail<Pair> questions = to_keepers(comm, wanted, 0);
  Mail<Pair> answers;
  comm.agree([&] {
    for (const auto& [rank, pairs] : questions) {
      for (const auto& [number, index] : pairs) {
        const auto found = directory.find(number);
        if (found == directory.end()) {
          throw InputError(fmt::format("{} is from another mesh: it has no values for element {}", file, number + 1));
        }
        answers[rank].push_back({index, found->second});
      }
    }
  });
  std::vector<GlobalIndex> places(wanted.size());
  for (const auto& [rank, pairs] : comm.deliver(answers)) {
    for (const auto& [index, place] : pairs) places[index] = place;
  }
  std::vector<RowRun> runs;
  for (const GlobalIndex place : places) {
    if (runs.empty() || runs.back().first + runs.back().count != place) runs.push_back({place, 0});
    ++runs.back().count;
  }
  return runs;
}

}  // namespace plenum::output
