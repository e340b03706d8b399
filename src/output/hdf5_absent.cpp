// Hdf5File in a build without HDF5. None can be made, so nothing but its two makers is ever called.
#include <plenum/core/errors.hpp>
#include <plenum/output/hdf5_file.hpp>

namespace plenum::output {
namespace {

[[noreturn]] void refuse() { throw InputError("this build of Plenum has no HDF5; configure it with -DPLENUM_HDF5=ON"); }

}  // namespace

bool Hdf5File::available() { return false; }
Hdf5File Hdf5File::create(const Communicator& /*comm*/, const std::filesystem::path& /*path*/) { refuse(); }
Hdf5File Hdf5File::open(const Communicator& /*comm*/, const std::filesystem::path& /*path*/) { refuse(); }
void Hdf5File::set_attribute(const std::string& /*name*/, const std::string& /*text*/) { refuse(); }
void Hdf5File::set_attribute(const std::string& /*name*/, double /*number*/) { refuse(); }
void Hdf5File::link(const std::string& /*name*/, const std::string& /*file*/) { refuse(); }
void Hdf5File::commit() { refuse(); }
bool Hdf5File::has(const std::string& /*name*/) const { refuse(); }
std::vector<GlobalIndex> Hdf5File::shape(const std::string& /*name*/) const { refuse(); }
std::string Hdf5File::text_attribute(const std::string& /*name*/) const { refuse(); }
double Hdf5File::number_attribute(const std::string& /*name*/) const { refuse(); }
void Hdf5File::verify() const { refuse(); }
void Hdf5File::write_words(const std::string& /*name*/, const std::vector<Box>& /*pieces*/, Word /*word*/,
                           const std::function<const void*(const Box&)>& /*values*/) {
  refuse();
}
void Hdf5File::read_words(const std::string& /*name*/, const std::vector<Box>& /*boxes*/, Word /*word*/,
                          const std::function<void*(std::size_t)>& /*room*/) const {
  refuse();
}

}  // namespace plenum::output
