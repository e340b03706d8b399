// What .re2 and .rea files have in common. Faults are InputErrors that name the file.
#pragma once
#include <plenum/mesh/detail/file.hpp>
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// All ranks must call a read together, though it may throw on only some.
class NekFile {
 public:
  /// A curve or boundary record. Its element and side count from 0, and exist.
  struct Record {
    GlobalIndex element;
    int side;
    std::array<double, 5> parameters;
    /// Without trailing blanks.
    std::string code;

    [[nodiscard]] bool is_interior() const { return code.empty() || code == "E"; }
    [[nodiscard]] bool is_periodic() const { return code == "P" || code == "p"; }
    /// Converters leave these where the number is all there is.
    [[nodiscard]] bool is_placeholder() const { return code == "EXO" || code == "MSH" || code == "CGN"; }
  };

  explicit NekFile(std::filesystem::path path) : path_(std::move(path)) {}
  NekFile(const NekFile&) = delete;
  NekFile& operator=(const NekFile&) = delete;
  virtual ~NekFile() = default;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] GlobalIndex elements() const { return elements_; }
  [[nodiscard]] GlobalIndex fluid_elements() const { return fluid_elements_; }
  [[nodiscard]] virtual int boundary_blocks() const = 0;

  /// Fills in the corners of consecutively numbered elements.
  virtual void read_corners(std::vector<Element>& slice) = 0;
  /// These read this rank's slice of a block.
  virtual std::vector<Record> read_curves(const Communicator& comm) = 0;
  virtual std::vector<Record> read_boundaries(const Communicator& comm, int block) = 0;

  [[noreturn]] void fail(const std::string& fault) const { fail_in_file(path_, fault); }

 protected:
  void check_counts() const;
  /// A record with only its element and side, which the file counts from 1.
  [[nodiscard]] Record record_at(double element, double side, bool of_curve) const;

  std::filesystem::path path_;
  int dimension_ = 3;
  GlobalIndex elements_ = 0;
  GlobalIndex fluid_elements_ = 0;
};

/// These are collective.
std::unique_ptr<NekFile> open_nek_file(const Communicator& comm, const std::filesystem::path& path);
/// Without its curves, which may be most of a file, the source cannot place nodes.
Source nek_source(const Communicator& comm, NekFile& file, bool with_curves = true);

}  // namespace plenum::mesh
