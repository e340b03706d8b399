// Fields at one moment in HDF5, and the XDMF text through which ParaView and VisIt read them. docs/files.md gives the
// layout. Every call is collective, and throws one ComputationError on every rank.
#pragma once
#include <plenum/output/hdf5_file.hpp>

namespace plenum::output {

enum class Precision { float32, float64 };

struct Moment {
  std::int64_t step = 0;
  double time = 0;
};

/// A field to be written. One on a rectilinear grid may also give a few planes at a time, which saves memory.
struct WrittenField : physics::NamedField {
  /// Counted across z, from this rank's first.
  using Planes = std::function<std::vector<double>(int component, int first, int count)>;

  WrittenField(physics::NamedField field, Planes planes = {})  // NOLINT(google-explicit-constructor): any field will do
      : NamedField(std::move(field)), planes(std::move(planes)) {}
  WrittenField(std::string name, int components, decltype(values) whole)
      : NamedField{std::move(name), components, std::move(whole)} {}

  Planes planes;
};

using Fields = std::vector<WrittenField>;

/// Writes or replaces STEM.h5, which holds the grid too, and STEM.xdmf.
void write_snapshot(const Communicator& comm, const std::filesystem::path& stem, const physics::Grid& grid,
                    const Fields& fields, Moment moment, Precision precision = Precision::float64);

/// Writes STEM.h5, and returns its entry for an XDMF file, on one line. The grid goes into a file of its own, which is
/// named after its content and so is written once for a whole series.
std::string write_series_member(const Communicator& comm, const std::filesystem::path& stem, const physics::Grid& grid,
                                const Fields& fields, Moment moment, Precision precision);

}  // namespace plenum::output
