// Writing a mesh as a .re2 file for Nek5000 and nekRS.
#pragma once
#include <plenum/core/errors.hpp>
#include <plenum/mesh/inspect.hpp>

namespace plenum::mesh {

/// The letter codes of a boundary, such as W and t. Where one is empty, the file leaves the meaning of the boundary's
/// number to the .par.
struct NekCodes {
  std::string flow;
  std::string heat;
};

struct WrittenBoundary {
  NekCodes codes;
  int number = 0;
};

struct WrittenRe2 {
  /// By name. Empty if the records were copied from a Nek file.
  std::map<std::string, WrittenBoundary> boundaries;
  /// How far a boundary node has moved because the format holds only parabolas and arcs.
  double boundary_shift = 0;
};

/// The format's curves would invert an element. A finer mesh may do.
class TooCurved : public InputError {
 public:
  using InputError::InputError;
};

/// `settings` made the mesh. `codes` is by boundary name; with none, the boundary records of a Nek file are copied.
/// The mesh takes the shape that the file holds. The file appears only once complete, and does not depend on the number
/// of ranks. Collective.
WrittenRe2 write_re2(const Communicator& comm, const std::filesystem::path& path, const MeshSettings& settings,
                     const std::map<std::string, NekCodes>& codes, Inspection& inspection);

}  // namespace plenum::mesh
