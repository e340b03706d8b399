// A Nek5000 or nekRS field file, of either precision and byte order, as an archive that a flow can start from.
#pragma once
#include <filesystem>
#include <plenum/output/row_places.hpp>
#include <plenum/physics/archive.hpp>

namespace plenum::output {

/// It has the rows that a checkpoint calls flow/velocity_x to _z, flow/pressure and flow/scalars/NAME, and no more.
/// Every call is collective, and throws one InputError on every rank.
class NekReader final : public physics::ArchiveReader {
 public:
  [[nodiscard]] static bool recognises(const Communicator& comm, const std::filesystem::path& path);

  /// `path` is the file, or any one of a set. `passive_scalars` names those that follow the temperature.
  NekReader(const Communicator& comm, const std::filesystem::path& path,
            const std::vector<std::string>& passive_scalars);

  void require_same_grid(const physics::Grid& grid) const;

  [[nodiscard]] bool has(const std::string& name) const override { return sections_.count(name) > 0; }
  [[nodiscard]] std::vector<GlobalIndex> shape(const std::string& name) const override;
  [[nodiscard]] std::vector<double> rows(const std::string& name, const physics::Rows& rows) const override;
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const override { lacks(name); }
  [[nodiscard]] std::string text(const std::string& name) const override { lacks(name); }
  [[nodiscard]] std::vector<double> box(const std::string& name, const physics::Box& /*box*/) const override {
    lacks(name);
  }

  struct Header;

 private:
  struct Part {
    std::filesystem::path path;
    GlobalIndex first;
    GlobalIndex elements;
    bool swapped;
  };
  /// In values per node: what comes before the section, what an element has in it, and what of that is wanted.
  struct Section {
    int before;
    int components;
    int offset;
    int wanted;
  };

  int name_sections(const Header& header, const std::vector<std::string>& passive_scalars);
  void add_part(const std::filesystem::path& path, const Header& first, int components);
  [[nodiscard]] std::vector<GlobalIndex> share_of_numbers() const;
  [[noreturn]] void lacks(const std::string& name) const;

  Communicator comm_;
  std::string path_;
  int word_bytes_ = 8;
  int dimension_ = 3;
  int order_ = 1;
  int nodes_ = 0;
  GlobalIndex elements_ = 0;
  std::vector<Part> parts_;
  std::map<std::string, Section> sections_;
  std::vector<GlobalIndex> stored_;
};

}  // namespace plenum::output
