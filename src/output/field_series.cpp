#include <fmt/core.h>

#include <plenum/core/files.hpp>
#include <plenum/output/field_series.hpp>

namespace plenum::output {

void FieldSeries::append(const Snapshot& snapshot) {
  write_nek_field(comm_, folder_.field(files_ + 1), mesh_, snapshot, precision_);
  ++files_;
  write_text(comm_, folder_.metafile(),
             fmt::format("filetemplate: {}%01d.f%05d\nfirsttimestep: 1\nnumtimesteps: {}\n", field_stem, files_));
}

}  // namespace plenum::output
