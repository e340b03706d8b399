#include <algorithm>
#include <plenum/expression/machine.hpp>

namespace plenum::expression {
namespace {

bool is_small_integer(double exponent) {
  return exponent != 0 && std::abs(exponent) <= 16 && exponent == std::floor(exponent);
}

}  // namespace

void ProgramBuilder::push(double constant) { append({Opcode::constant, true, constant}); }

void ProgramBuilder::load_field(int number) { append({Opcode::field, false, static_cast<double>(number)}); }

void ProgramBuilder::apply(Opcode opcode) {
  const int operands = operand_count(opcode);
  if (operands > 0 && ends_in_constants(operands)) {
    std::vector<Instruction> tail(instructions_.end() - operands, instructions_.end());
    tail.push_back({opcode});
    drop_constants(operands);
    push(value_at(tail, {}));
  } else if (opcode == Opcode::pow && ends_in_constants(1) && is_small_integer(instructions_.back().constant)) {
    const int exponent = static_cast<int>(instructions_.back().constant);
    drop_constants(1);
    raise_to(std::abs(exponent));
    if (exponent < 0) apply(Opcode::reciprocal);
  } else if (operands > 0) {
    append({opcode, std::find(uniform_.end() - operands, uniform_.end(), false) == uniform_.end()});
  } else {
    append({opcode, opcode == Opcode::t || (opcode == Opcode::duplicate && uniform_.back())});
  }
}

void ProgramBuilder::append(Instruction instruction) {
  instructions_.push_back(instruction);
  uniform_.resize(uniform_.size() - operand_count(instruction.opcode));
  uniform_.push_back(instruction.uniform);
  greatest_depth_ = std::max(greatest_depth_, static_cast<int>(uniform_.size()));
}

void ProgramBuilder::drop_constants(int count) {
  instructions_.resize(instructions_.size() - count);
  uniform_.resize(uniform_.size() - count);
}

bool ProgramBuilder::ends_in_constants(int count) const {
  return std::all_of(instructions_.end() - count, instructions_.end(),
                     [](const Instruction& instruction) { return instruction.opcode == Opcode::constant; });
}

// Binary exponentiation: each odd exponent leaves a factor on the stack.
void ProgramBuilder::raise_to(int exponent) {
  int factors = 0;
  for (; exponent > 1; exponent /= 2) {
    if (exponent % 2 == 1) {
      apply(Opcode::duplicate);
      ++factors;
    }
    apply(Opcode::square);
  }
  for (; factors > 0; --factors) apply(Opcode::multiply);
}

}  // namespace plenum::expression
