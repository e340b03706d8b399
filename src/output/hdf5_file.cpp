// Ranks write through MPI-IO, each its own box in independent calls, and read through a file handle of their own.
// So no rank ever waits inside the library for one that has failed.
#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/output/checksum.hpp>
#include <plenum/output/hdf5_file.hpp>
#include <utility>

namespace plenum::output {
namespace {

namespace fs = std::filesystem;
using physics::Box;

constexpr const char* checksum_name = "checksum";
/// Generous bounds on what the library adds to a file, and for each array, group or attribute in it.
constexpr std::int64_t file_overhead = 16384;
constexpr std::int64_t entry_overhead = 2048;

struct Failure {
  std::string cause;
};

/// The library's innermost message is the one that says what happened.
template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  Failure failure;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* cause) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(cause) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &failure.cause);
  throw Failure(std::move(failure));
}

/// Owns an identifier of any kind.
class Id {
 public:
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor): it stands in for one

 private:
  hid_t id_;
};

hid_t type_of(Hdf5File::Word word) {
  const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT, H5T_NATIVE_INT64, H5T_NATIVE_INT32, H5T_NATIVE_UINT8};
  return types[static_cast<int>(word)];
}

std::vector<hsize_t> extents(const std::vector<GlobalIndex>& numbers) { return {numbers.begin(), numbers.end()}; }

Id space_of(const std::vector<GlobalIndex>& shape) {
  return Id(H5Screate_simple(static_cast<int>(shape.size()), extents(shape).data(), nullptr));
}

Id selection_of(const Box& box) {
  Id space = space_of(box.shape);
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, extents(box.start).data(), nullptr, extents(box.count).data(),
                              nullptr));
  return space;
}

std::vector<GlobalIndex> shape_of(hid_t array) {
  const Id space(H5Dget_space(array));
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return {sizes.begin(), sizes.end()};
}

/// Without the time of day, so that equal runs write equal files.
Id creation_settings(hid_t kind) {
  Id settings(H5Pcreate(kind));
  checked(H5Pset_obj_track_times(settings, false));
  return settings;
}

void attach(hid_t owner, const std::string& name, hid_t type, const void* value) {
  const Id attribute(H5Acreate2(owner, name.c_str(), type, Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

void read_attribute(hid_t owner, const std::string& name, hid_t type, void* value) {
  const Id attribute(H5Aopen(owner, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1) throw Failure{name + " is not a single value"};
  checked(H5Aread(attribute, type, value));
}

Id text_type(std::size_t length) {
  Id type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, length + 1));
  return type;
}

bool exists(hid_t file, const std::string& name) {
  const std::size_t slash = name.rfind('/');
  if (slash != std::string::npos && !exists(file, name.substr(0, slash))) return false;
  return checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) > 0;
}

void make_parent_groups(hid_t file, const std::string& name) {
  for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1)) {
    const std::string group = name.substr(0, slash);
    if (exists(file, group)) continue;
    const Id made(H5Gcreate2(file, group.c_str(), H5P_DEFAULT, creation_settings(H5P_GROUP_CREATE), H5P_DEFAULT));
  }
}

Id open_array(hid_t file, const std::string& name) {
  if (!exists(file, name)) throw Failure{fmt::format("it has no array '{}'", name)};
  return Id(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
}

std::vector<std::string> array_names(hid_t file) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  const auto is_group = [&](const std::string& name) {
    return H5Iget_type(Id(H5Oopen(file, name.c_str(), H5P_DEFAULT))) != H5I_DATASET;
  };
  names.erase(std::remove_if(names.begin(), names.end(), is_group), names.end());
  return names;
}

/// The ranks take turns at pieces of a few megabytes.
Checksum checksum_of_share(const Communicator& comm, hid_t array) {
  constexpr std::size_t piece_words = std::size_t{1} << 19U;
  const Id type(H5Tget_native_type(Id(H5Dget_type(array)), H5T_DIR_ASCEND));
  const std::size_t word_bytes = H5Tget_size(type);
  const std::vector<GlobalIndex> shape = shape_of(array);
  if (shape.empty() || (word_bytes != 1 && word_bytes != 4 && word_bytes != 8)) throw Failure{"an array is foreign"};
  Box piece{shape, std::vector<GlobalIndex>(shape.size()), shape};
  piece.count[0] = 1;
  const auto rows = static_cast<GlobalIndex>(1 + piece_words / std::max<std::size_t>(piece.size(), 1));
  Checksum checksum;
  std::vector<char> bytes;
  for (piece.start[0] = comm.rank() * rows; piece.start[0] < shape[0]; piece.start[0] += comm.size() * rows) {
    piece.count[0] = std::min(rows, shape[0] - piece.start[0]);
    if (piece.size() == 0) break;
    bytes.resize(piece.size() * word_bytes);
    checked(H5Dread(array, type, space_of(piece.count), selection_of(piece), H5P_DEFAULT, bytes.data()));
    checksum.add(piece, bytes.data(), word_bytes);
  }
  return checksum;
}

}  // namespace

class Hdf5File::Implementation {
 public:
  Implementation(Communicator comm, fs::path path) : comm_(std::move(comm)), path_(std::move(path)) {
    H5dont_atexit();  // the library's exit handler crashes on a file that could not be closed
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  /// Closing a file that several ranks write is collective, and this rank may be failing alone.
  ~Implementation() {
    if (!new_file_ || comm_.size() == 1) close();
  }

  void open() {
    together([&] {
      std::error_code error;
      static_cast<void>(fs::file_size(path_, error));
      if (error) throw Failure{error.message()};
      file = checked(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    });
  }

  void create() {
    new_file_.emplace(comm_, path_);
    reserve(file_overhead);
    together([&] {
      const Id access(H5Pcreate(H5P_FILE_ACCESS));
      // The format of HDF5 1.8 is the oldest that has checksums on its own records.
      checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
#ifdef PLENUM_PARALLEL_HDF5
      if (comm_.size() > 1) checked(H5Pset_fapl_mpio(access, MPI_Comm_f2c(comm_.fortran_handle()), MPI_INFO_NULL));
#endif
      file =
          checked(H5Fcreate(new_file_->partial().c_str(), H5F_ACC_TRUNC, creation_settings(H5P_FILE_CREATE), access));
    });
  }

  /// Claiming space first turns a full disk into a clear error, at a point where the file can still be closed.
  void reserve(std::int64_t bytes) {
    reserved_ += bytes + entry_overhead;
    together([&] {
      if (comm_.rank() == 0) File(new_file_->partial(), File::Mode::join).reserve(reserved_);
    });
  }

  void commit() {
    together([&] { checked(H5Fflush(file, H5F_SCOPE_LOCAL)); });
    hsize_t size = reserved_;
    if (comm_.size() == 1) H5Fget_filesize(file, &size);
    together([&] { checked(H5Fclose(std::exchange(file, -1))); });
    on_first_rank(comm_, [&] {
      File written(new_file_->partial(), File::Mode::join);
      // The MPI-IO driver gives unused space back by itself.
      written.seek(static_cast<std::int64_t>(size));
      if (comm_.size() == 1) written.truncate();
      written.sync();
    });
    new_file_->publish();
  }

  void together(const std::function<void()>& work) {
    try {
      comm_.agree([&] {
        try {
          work();
        } catch (const Failure& failure) {
          if (new_file_) cannot_write(path_, failure.cause);
          throw InputError(fmt::format("cannot read {}: {}", path_.string(), failure.cause));
        }
      });
    } catch (const ComputationError&) {
      close();
      throw;
    }
  }

  hid_t file = -1;

 private:
  void close() {
    if (file >= 0) H5Fclose(std::exchange(file, -1));
  }

  Communicator comm_;
  fs::path path_;
  std::optional<NewFile> new_file_;
  std::int64_t reserved_ = 0;
};

bool Hdf5File::available() { return true; }

Hdf5File Hdf5File::create(const Communicator& comm, const fs::path& path) {
  Hdf5File made(comm, std::make_shared<Implementation>(comm, path));
  made.implementation_->create();
  return made;
}

Hdf5File Hdf5File::open(const Communicator& comm, const fs::path& path) {
  Hdf5File made(comm, std::make_shared<Implementation>(comm, path));
  made.implementation_->open();
  return made;
}

void Hdf5File::write_words(const std::string& name, const std::vector<Box>& pieces, Word word,
                           const std::function<const void*(const Box&)>& values) {
  const hid_t type = type_of(word);
  const std::vector<GlobalIndex>& shape = pieces.front().shape;
  implementation_->reserve(static_cast<std::int64_t>(Box{{}, {}, shape}.size() * H5Tget_size(type)));
  const auto create_array = [&] {
    make_parent_groups(implementation_->file, name);
    const Id settings = creation_settings(H5P_DATASET_CREATE);
    checked(H5Pset_fill_time(settings, H5D_FILL_TIME_NEVER));
    return H5Dcreate2(implementation_->file, name.c_str(), type, space_of(shape), H5P_DEFAULT, settings, H5P_DEFAULT);
  };
  Checksum checksum;
  for (const Box& box : pieces) {
    const void* words = values(box);
    checksum.add(box, words, H5Tget_size(type));
    const std::uint64_t total = checksum.total(comm_);
    implementation_->together([&] {
      const Id array(&box == &pieces.front() ? create_array()
                                             : H5Dopen2(implementation_->file, name.c_str(), H5P_DEFAULT));
      if (&box == &pieces.back()) attach(array, checksum_name, H5T_NATIVE_UINT64, &total);
      if (box.size() > 0) checked(H5Dwrite(array, type, space_of(box.count), selection_of(box), H5P_DEFAULT, words));
    });
  }
}

void Hdf5File::set_attribute(const std::string& name, const std::string& text) {
  implementation_->reserve(static_cast<std::int64_t>(text.size()));
  implementation_->together([&] { attach(implementation_->file, name, text_type(text.size()), text.c_str()); });
}

void Hdf5File::set_attribute(const std::string& name, double number) {
  implementation_->reserve(0);
  implementation_->together([&] { attach(implementation_->file, name, H5T_NATIVE_DOUBLE, &number); });
}

void Hdf5File::link(const std::string& name, const std::string& file) {
  implementation_->reserve(0);
  implementation_->together([&] {
    checked(
        H5Lcreate_external(file.c_str(), name.c_str(), implementation_->file, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  });
}

void Hdf5File::commit() { implementation_->commit(); }

bool Hdf5File::has(const std::string& name) const {
  bool found = false;
  implementation_->together([&] { found = exists(implementation_->file, name); });
  return found;
}

std::vector<GlobalIndex> Hdf5File::shape(const std::string& name) const {
  std::vector<GlobalIndex> found;
  implementation_->together([&] { found = shape_of(open_array(implementation_->file, name)); });
  return found;
}

void Hdf5File::read_words(const std::string& name, const std::vector<Box>& boxes, Word word,
                          const std::function<void*(std::size_t)>& room) const {
  implementation_->together([&] {
    const Id array = open_array(implementation_->file, name);
    const std::vector<GlobalIndex> found = shape_of(array);
    std::size_t count = 0;
    for (const Box& box : boxes) {
      count += box.size();
      if (box.shape == found) continue;
      throw Failure{
          fmt::format("'{}' has the shape [{}], not [{}]", name, fmt::join(found, ", "), fmt::join(box.shape, ", "))};
    }
    char* next = static_cast<char*>(room(count));
    for (const Box& box : boxes) {
      if (box.size() == 0) continue;
      checked(H5Dread(array, type_of(word), space_of(box.count), found.empty() ? space_of({}) : selection_of(box),
                      H5P_DEFAULT, next));
      next += box.size() * H5Tget_size(type_of(word));
    }
  });
}

std::string Hdf5File::text_attribute(const std::string& name) const {
  constexpr std::size_t longest = 255;
  char text[longest + 1] = {};
  implementation_->together([&] {
    const hid_t file = implementation_->file;
    if (checked(H5Aexists(file, name.c_str())) > 0) read_attribute(file, name, text_type(longest), text);
  });
  return text;
}

double Hdf5File::number_attribute(const std::string& name) const {
  double number = 0;
  implementation_->together([&] { read_attribute(implementation_->file, name, H5T_NATIVE_DOUBLE, &number); });
  return number;
}

void Hdf5File::verify() const {
  std::vector<std::string> names;
  implementation_->together([&] { names = array_names(implementation_->file); });
  for (const std::string& name : names) {
    Checksum checksum;
    std::uint64_t stored = 0;
    implementation_->together([&] {
      const Id array = open_array(implementation_->file, name);
      read_attribute(array, checksum_name, H5T_NATIVE_UINT64, &stored);
      checksum = checksum_of_share(comm_, array);
    });
    if (checksum.total(comm_) == stored) continue;
    implementation_->together([&] { throw Failure{fmt::format("'{}' does not match its checksum", name)}; });
  }
}

}  // namespace plenum::output
