// Rewrites a program for rows along x, on each of which y and z are the same.
#pragma once
#include <plenum/expression/program.hpp>

namespace plenum::expression {

inline constexpr int most_tables = 32;

struct RowProgram {
  /// Parts that depend on x and t alone; at most `most_tables`.
  std::vector<std::vector<Instruction>> along_x;
  /// Reads those as its fields. What is the same along a row is uniform in it, y and z included.
  std::vector<Instruction> rest;
};

/// The program must read no fields.
RowProgram row_program(const std::vector<Instruction>& program);

}  // namespace plenum::expression
