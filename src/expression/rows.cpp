#include <plenum/expression/rows.hpp>

namespace plenum::expression {
namespace {

/// The instructions that leave one value on the stack.
struct Term {
  std::vector<Instruction> instructions;
  bool varies_along_rows = false;
  bool varies_between_rows = false;
};

void tabulate(Term& term, RowProgram& program) {
  if (!term.varies_along_rows || term.varies_between_rows || term.instructions.size() == 1) return;
  if (program.along_x.size() == most_tables) return;
  program.along_x.push_back(std::move(term.instructions));
  term.instructions = {{Opcode::field, false, static_cast<double>(program.along_x.size() - 1)}};
}

}  // namespace

// A duplicate only ever meets powers of its original, which vary as it does. So the two are tabulated together.
RowProgram row_program(const std::vector<Instruction>& program) {
  RowProgram result;
  std::vector<Term> stack;
  for (Instruction instruction : program) {
    const Opcode opcode = instruction.opcode;
    Term term{{},
              opcode == Opcode::x || opcode == Opcode::temperature,
              opcode == Opcode::y || opcode == Opcode::z || opcode == Opcode::temperature};
    const auto operands = stack.end() - operand_count(opcode);
    for (auto read = opcode == Opcode::duplicate ? operands - 1 : operands; read != stack.end(); ++read) {
      term.varies_along_rows = term.varies_along_rows || read->varies_along_rows;
      term.varies_between_rows = term.varies_between_rows || read->varies_between_rows;
    }
    for (auto operand = operands; operand != stack.end(); ++operand) {
      if (term.varies_between_rows) tabulate(*operand, result);
      if (operand == operands) {
        term.instructions = std::move(operand->instructions);
      } else {
        term.instructions.insert(term.instructions.end(), operand->instructions.begin(), operand->instructions.end());
      }
    }
    instruction.uniform = !term.varies_along_rows;
    term.instructions.push_back(instruction);
    stack.erase(operands, stack.end());
    stack.push_back(std::move(term));
  }
  tabulate(stack.back(), result);
  result.rest = std::move(stack.back().instructions);
  return result;
}

}  // namespace plenum::expression
