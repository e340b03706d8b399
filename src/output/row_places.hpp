// Files hold rows in the order of the ranks that wrote them, beside their numbers. Every call is collective.
#pragma once
#include <plenum/physics/grid.hpp>

namespace plenum::output {

/// This rank's part of a list to which each rank in turn gives `count` entries.
physics::Box in_turn(const Communicator& comm, std::size_t count);
/// This rank's part of a list that the ranks share evenly. Not collective.
physics::Box even_share(const Communicator& comm, GlobalIndex length);

/// Rows that follow each other, both in a file and in what a rank wants.
struct RowRun {
  GlobalIndex first;
  GlobalIndex count;
};

/// Where the rows with the `wanted` numbers lie in a file, given each rank's even_share() of the file's numbers.
/// Throws an InputError, which names `file`, if one is missing.
std::vector<RowRun> find_rows(const Communicator& comm, const std::string& file, const std::vector<GlobalIndex>& stored,
                              const std::vector<GlobalIndex>& wanted);

}  // namespace plenum::output
