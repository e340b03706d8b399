#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/re2_file.hpp>
#include <plenum/mesh/detail/rea_file.hpp>

namespace plenum::mesh {

void NekFile::check_counts() const {
  if (elements_ < 1 || (dimension_ != 2 && dimension_ != 3) || fluid_elements_ < 0 || fluid_elements_ > elements_) {
    fail(fmt::format("the header is impossible: {} elements, {} of them fluid, in {} dimensions", elements_,
                     fluid_elements_, dimension_));
  }
}

NekFile::Record NekFile::record_at(double element, double side, bool of_curve) const {
  const char* kind = of_curve ? "curve" : "boundary";
  if (!is_whole_in(element, 1, elements_)) {
    fail(fmt::format("a {} record names element {}, but the elements are 1 to {}", kind, element, elements_));
  }
  if (!is_whole_in(side, 1, of_curve ? 12 : 2 * dimension_)) {
    fail(fmt::format("a {} record names side {} of element {}, which has no such side", kind, side, element));
  }
  return {static_cast<GlobalIndex>(element) - 1, static_cast<int>(side) - 1, {}, {}};
}

std::unique_ptr<NekFile> open_nek_file(const Communicator& comm, const std::filesystem::path& path) {
  std::unique_ptr<NekFile> file;
  if (format_of(path) != Format::rea) {
    comm.agree([&] { file = std::make_unique<Re2File>(path); });
    return file;
  }
  std::unique_ptr<TextLines> lines;
  comm.agree([&] { lines = std::make_unique<TextLines>(path); });
  lines->index(comm);
  comm.agree([&] {
    auto text = std::make_unique<ReaFile>(path, std::move(*lines));
    if (text->leaves_mesh_to_re2()) {
      file = std::make_unique<Re2File>(std::filesystem::path(path).replace_extension(".re2"));
    } else {
      file = std::move(text);
    }
  });
  return file;
}

}  // namespace plenum::mesh
