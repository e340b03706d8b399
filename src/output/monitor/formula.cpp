#include <fmt/format.h>

#include <plenum/core/errors.hpp>
#include <plenum/expression/parser.hpp>
#include <plenum/monitor/formula.hpp>

namespace plenum::monitor {
namespace {

std::vector<Variable> variables_on(Ground ground, const physics::FlowSettings& flow) {
  std::vector<Variable> variables{{"viscosity", {Quantity::viscosity}}};
  for (int a = 0; a < 3; ++a) {
    if (ground >= Ground::section) variables.push_back({fmt::format("n{}", "xyz"[a]), {Quantity::normal, a}});
    if (ground == Ground::boundary)
      variables.push_back({fmt::format("traction_{}", "xyz"[a]), {Quantity::traction, a}});
  }
  if (ground == Ground::boundary) variables.push_back({"first_spacing", {Quantity::first_spacing}});
  if (ground == Ground::boundary && flow.has_temperature()) variables.push_back({"heat_flux", {Quantity::flux}});
  for (const Variable& solved : solved_variables(flow, 3)) variables.push_back(solved);
  return variables;
}

}  // namespace

std::vector<Variable> solved_variables(const physics::FlowSettings& flow, int dimension) {
  std::vector<Variable> variables;
  variables.reserve(dimension + 1 + flow.scalars.size());
  for (int a = 0; a < dimension; ++a) variables.push_back({{"uvw"[a]}, {Quantity::velocity, a}});
  variables.push_back({"p", {Quantity::pressure}});
  for (int k = 0; k < static_cast<int>(flow.scalars.size()); ++k)
    variables.push_back({k == 0 && flow.has_temperature() ? "T" : flow.scalars[k].name, {Quantity::scalar, k}});
  return variables;
}

Formula::Formula(const std::string& text, const expression::Parameters& parameters, const physics::FlowSettings& flow,
                 Ground ground) {
  using expression::Opcode;
  const std::vector<Variable> variables = variables_on(ground, flow);
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) names.push_back(variable.name);
  std::vector<expression::Instruction> instructions = expression::compile(text, parameters, names).instructions;
  for (expression::Instruction& instruction : instructions) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::x || opcode == Opcode::y || opcode == Opcode::z)
      reads_position[static_cast<int>(opcode) - static_cast<int>(Opcode::x)] = true;
    reads_temperature = reads_temperature || opcode == Opcode::temperature;
    if (opcode != Opcode::field) continue;
    const Quantity quantity = variables[static_cast<int>(instruction.constant)].quantity;
    auto slot = std::find(fields.begin(), fields.end(), quantity);
    if (slot == fields.end()) slot = fields.insert(slot, quantity);
    instruction.constant = static_cast<double>(slot - fields.begin());
  }
  if (reads_temperature && !flow.has_temperature())
    throw InputError("the formula uses T, but the case has no temperature");
  if (fields.size() > DeviceProgram::max_fields)
    throw InputError(fmt::format("a formula may use at most {} fields", DeviceProgram::max_fields));
  program.emplace(instructions);
}

std::string combination(const Vector3& coefficients, const std::array<std::string, 3>& terms) {
  std::vector<std::string> parts;
  for (int a = 0; a < 3; ++a) {
    if (coefficients[a] != 0)
      parts.push_back(coefficients[a] == 1 ? terms[a] : fmt::format("{}*{}", coefficients[a], terms[a]));
  }
  return parts.empty() ? "0" : fmt::format("({})", fmt::join(parts, " + "));
}

}  // namespace plenum::monitor
