#include <fmt/core.h>

#include <plenum/output/field_series.hpp>
#include <plenum/output/file.hpp>

namespace plenum::output {

void FieldSeries::append(const Snapshot& snapshot) {
  write_nek_field(comm_, folder_.field(files_ + 1), mesh_, snapshot, precision_);
  ++files_;
  on_first_rank(comm_, [&] {
    write_text(folder_.metafile(),
               fmt::format("filetemplate: {}%01d.f%05d\nfirsttimestep: 1\nnumtimesteps: {}\n", field_stem, files_));
  });
}

}  // namespace plenum::output
