// How a solver, or whatever else has state, saves and loads it, whatever the number of ranks.
// Names are paths, such as "flow/pressure". Every call is collective, and every pointer is to host memory.
#pragma once
#include <plenum/physics/grid.hpp>

namespace plenum::physics {

/// The rows, such as elements, that this rank has of arrays whose rows may lie anywhere.
struct Rows {
  /// Arrays that give the same name have the same rows, and the numbers are stored once, under it.
  std::string name;
  /// Not negative, distinct over all ranks, and independent of how many there are.
  std::vector<GlobalIndex> numbers;
};

/// A failure is a ComputationError on every rank.
class ArchiveWriter {
 public:
  virtual ~ArchiveWriter() = default;

  /// These three store what is the same on every rank. Integers are exact up to 2^53.
  void put_number(const std::string& name, double value) { put_numbers(name, {value}); }
  virtual void put_numbers(const std::string& name, const std::vector<double>& values) = 0;
  virtual void put_text(const std::string& name, const std::string& text) = 0;

  /// The ranks' boxes fill the array.
  virtual void put_box(const std::string& name, const Box& box, const double* values) = 0;
  /// `values` is [row][width].
  virtual void put_rows(const std::string& name, const Rows& rows, int width, const double* values) = 0;
  virtual void put_rows(const std::string& name, const Rows& rows, int width, const float* values) = 0;
};

/// What is missing or has another shape is an InputError on every rank.
class ArchiveReader {
 public:
  virtual ~ArchiveReader() = default;

  [[nodiscard]] virtual bool has(const std::string& name) const = 0;
  /// For rows: how many there are on all ranks, and their width.
  [[nodiscard]] virtual std::vector<GlobalIndex> shape(const std::string& name) const = 0;

  [[nodiscard]] double number(const std::string& name) const { return numbers(name).at(0); }
  [[nodiscard]] virtual std::vector<double> numbers(const std::string& name) const = 0;
  [[nodiscard]] virtual std::string text(const std::string& name) const = 0;

  /// Any box of the array, and any of its rows. Floats come back exactly, as doubles.
  [[nodiscard]] virtual std::vector<double> box(const std::string& name, const Box& box) const = 0;
  [[nodiscard]] virtual std::vector<double> rows(const std::string& name, const Rows& rows) const = 0;
};

}  // namespace plenum::physics
