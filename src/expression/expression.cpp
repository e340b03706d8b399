#include <fmt/core.h>

#include <algorithm>
#include <plenum/expression/machine.hpp>
#include <plenum/expression/parser.hpp>

namespace plenum::expression {

Expression::Expression(double constant)
    : program_(std::make_shared<Program>(Program{fmt::format("{}", constant), {{Opcode::constant, true, constant}}})) {}

Expression::Expression(const std::string& text, const Parameters& parameters)
    : program_(std::make_shared<Program>(compile(text, parameters))) {}

double Expression::operator()(const Point& at) const { return value_at(program_->instructions, at); }

bool Expression::depends_on(Variable variable) const {
  constexpr Opcode loads[] = {Opcode::x, Opcode::y, Opcode::z, Opcode::t, Opcode::temperature};
  const Opcode load = loads[static_cast<int>(variable)];
  return std::any_of(program_->instructions.begin(), program_->instructions.end(),
                     [load](const Instruction& instruction) { return instruction.opcode == load; });
}

bool Expression::is_constant() const {
  return program_->instructions.size() == 1 && program_->instructions.front().opcode == Opcode::constant;
}

const std::string& Expression::text() const { return program_->text; }

}  // namespace plenum::expression
