// The one class that knows HDF5. With PLENUM_HDF5 off, making one is an InputError that says so.
#pragma once
#include <filesystem>
#include <plenum/physics/grid.hpp>

namespace plenum::output {

/// Arrays are named by paths such as "grid/points", and hold double, float, std::int64_t, std::int32_t or char.
/// Every call is collective, and throws on every rank: a ComputationError in writing, and an InputError in reading.
class Hdf5File {
 public:
  using Box = physics::Box;

  [[nodiscard]] static bool available();
  /// The file appears, and replaces any earlier one, only at commit().
  [[nodiscard]] static Hdf5File create(const Communicator& comm, const std::filesystem::path& path);
  [[nodiscard]] static Hdf5File open(const Communicator& comm, const std::filesystem::path& path);

  /// Each rank writes its own box. The array gets a checksum.
  template <class T>
  void write(const std::string& name, const Box& box, const T* values) {
    write_pieces<T>(name, {box}, [values](const Box&) { return values; });
  }
  /// The same in pieces, of which all ranks have as many. `values` may be collective.
  template <class T>
  void write_pieces(const std::string& name, const std::vector<Box>& pieces,
                    const std::function<const T*(const Box&)>& values) {
    write_words(name, pieces, word_of<T>(), values);
  }
  /// For a list that is the same on every rank.
  template <class Container>
  void write_list(const std::string& name, const Container& values) {
    const auto length = static_cast<GlobalIndex>(values.size());
    write(name, {{length}, {0}, {comm_.rank() == 0 ? length : 0}}, values.data());
  }
  /// Attributes belong to the file as a whole.
  void set_attribute(const std::string& name, const std::string& text);
  void set_attribute(const std::string& name, double number);
  /// Makes `name` stand for its namesake in another file of the same folder.
  void link(const std::string& name, const std::string& file);
  /// Returns once the file is on the disk.
  void commit();

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::vector<GlobalIndex> shape(const std::string& name) const;
  /// The values of these boxes, one after another, converted to T. Their shape must be the array's.
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& name, const std::vector<Box>& boxes) const {
    std::vector<T> values;
    read_words(name, boxes, word_of<T>(), [&](std::size_t count) -> void* {
      values.resize(count);
      return values.data();
    });
    return values;
  }
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& name, const Box& box) const {
    return read<T>(name, std::vector<Box>{box});
  }
  /// A whole array, on every rank.
  template <class T>
  [[nodiscard]] std::vector<T> read_list(const std::string& name) const {
    const std::vector<GlobalIndex> extents = shape(name);
    return read<T>(name, Box{extents, std::vector<GlobalIndex>(extents.size()), extents});
  }
  /// Empty if there is no such attribute.
  [[nodiscard]] std::string text_attribute(const std::string& name) const;
  [[nodiscard]] double number_attribute(const std::string& name) const;
  /// Reads every array, and compares it with its checksum.
  void verify() const;

  enum class Word { float64, float32, int64, int32, byte };

 private:
  class Implementation;

  template <class T>
  static constexpr Word word_of() {
    static_assert(std::is_signed_v<T> || std::is_same_v<T, char>);
    if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? Word::float64 : Word::float32;
    if (sizeof(T) == 1) return Word::byte;
    return sizeof(T) == 8 ? Word::int64 : Word::int32;
  }

  Hdf5File(Communicator comm, std::shared_ptr<Implementation> implementation)
      : comm_(std::move(comm)), implementation_(std::move(implementation)) {}
  void write_words(const std::string& name, const std::vector<Box>& pieces, Word word,
                   const std::function<const void*(const Box&)>& values);
  void read_words(const std::string& name, const std::vector<Box>& boxes, Word word,
                  const std::function<void*(std::size_t count)>& room) const;

  Communicator comm_;
  std::shared_ptr<Implementation> implementation_;
};

}  // namespace plenum::output
