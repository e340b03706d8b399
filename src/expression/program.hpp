// The bytecode of an expression: postfix instructions for a stack machine.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace plenum::expression {

/// The most values that a program may hold at once.
inline constexpr int max_stack_depth = 64;

// clang-format off
enum class Opcode : std::uint8_t {
  constant, x, y, z, t, temperature, field, duplicate,
  // One operand.
  negate, square, reciprocal, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, exp, log, log10, sqrt, abs, floor,
  ceil, sign, erf,
  // Two.
  add, subtract, multiply, divide, pow, atan2, min, max, mod,
  less, less_equal, greater, greater_equal, equal, not_equal,
  // Three.
  select
};
// clang-format on

/// How many values an instruction takes off the stack. Each puts one back.
constexpr int operand_count(Opcode opcode) {
  if (opcode < Opcode::negate) return 0;
  if (opcode < Opcode::add) return 1;
  return opcode < Opcode::select ? 2 : 3;
}

struct Instruction {
  Opcode opcode = Opcode::constant;
  /// The result is the same at every point, so a block of points computes it once.
  bool uniform = true;
  /// For Opcode::field, the number of the field.
  double constant = 0;
};

struct Program {
  std::string text;
  std::vector<Instruction> instructions;
};

/// Collects instructions in postfix order, folding constants and turning small integer powers into products.
class ProgramBuilder {
 public:
  void push(double constant);
  void load_field(int number);
  void apply(Opcode opcode);

  [[nodiscard]] int greatest_depth() const { return greatest_depth_; }
  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }

 private:
  void append(Instruction instruction);
  void drop_constants(int count);
  [[nodiscard]] bool ends_in_constants(int count) const;
  void raise_to(int exponent);

  std::vector<Instruction> instructions_;
  /// For each value on the stack.
  std::vector<bool> uniform_;
  int greatest_depth_ = 0;
};

}  // namespace plenum::expression
