#include <plenum/case/tables.hpp>

namespace plenum::cases {
namespace {

FlowFormulas velocity_and_pressure(const Node& table, Values& values) {
  return {values.vector_formula(table.find("velocity")), values.scalar_formula(table.find("pressure"))};
}

double tolerance(const Node& node, Values& values) {
  const double value = values.positive(node);
  if (value >= 1) node.fail("a tolerance is relative, so it must be less than 1");
  return value;
}

}  // namespace

void read_fluid(const Node& table, Values& values, Case& study) {
  table.allow({"density", "viscosity", "force"}, {"conductivity", "specific_heat", "heat_source"});
  if (const Node* node = table.find("density")) study.flow.density = values.positive(*node);
  study.flow.viscosity = values.positive(table.require("viscosity"));
  study.force = values.vector_formula(table.find("force"));
}

FlowFormulas read_flow_formulas(const Node& table, Values& values) {
  table.allow({"velocity", "pressure"}, {"temperature"});
  return velocity_and_pressure(table, values);
}

Boundary read_boundary(const Node& table, Values& values) {
  using Type = sem::BoundaryType;
  if (table.kind != Node::Kind::table) table.fail("each boundary has a table of its own, written [boundary.NAME]");
  table.allow({"type", "velocity", "pressure"}, {"temperature", "heat_flux"});
  constexpr Type types[] = {Type::wall, Type::inflow, Type::outflow, Type::symmetry};
  const Type type = types[table.require("type").as_choice({"wall", "inflow", "outflow", "symmetry"})];
  const Node* velocity = type == Type::inflow ? &table.require("velocity") : table.find("velocity");
  if (velocity != nullptr && type != Type::wall && type != Type::inflow) {
    velocity->fail("only a wall or an inflow takes a velocity");
  }
  if (const Node* pressure = table.find("pressure"); pressure != nullptr && type != Type::outflow) {
    pressure->fail("only an outflow takes a pressure");
  }
  return {table.place(), table.key, type, velocity_and_pressure(table, values)};
}

sem::SolverSettings read_solver(const Node& table, Values& values) {
  table.allow({"pressure_tolerance", "velocity_tolerance", "max_iterations"});
  sem::SolverSettings solver;
  if (const Node* node = table.find("pressure_tolerance")) solver.pressure_tolerance = tolerance(*node, values);
  if (const Node* node = table.find("velocity_tolerance")) solver.velocity_tolerance = tolerance(*node, values);
  if (const Node* node = table.find("max_iterations")) solver.max_iterations = values.count(*node);
  return solver;
}

}  // namespace plenum::cases
