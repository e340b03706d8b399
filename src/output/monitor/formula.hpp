// Formulas in the fields of a flow.
#pragma once
#include <plenum/monitor/device.hpp>
#include <plenum/physics/sampler.hpp>

namespace plenum::monitor {

using physics::Quantity;
using physics::Vector3;

struct Variable {
  std::string name;
  Quantity quantity;
};

/// u, v, (w), p and the scalars, with the temperature as T.
std::vector<Variable> solved_variables(const physics::FlowSettings& flow, int dimension);

/// Each has the variables of those before it, and more.
enum class Ground { volume, section, boundary };

struct Formula {
  /// Throws an InputError that points at the fault in the text.
  Formula(const std::string& text, const expression::Parameters& parameters, const physics::FlowSettings& flow,
          Ground ground);

  /// What each field of the program stands for.
  std::vector<Quantity> fields;
  std::array<bool, 3> reads_position{};
  bool reads_temperature = false;
  std::optional<DeviceProgram> program;
};

/// "(0.6*u + 0.8*v)": the sum of the terms whose coefficient is not zero.
std::string combination(const Vector3& coefficients, const std::array<std::string, 3>& terms);

}  // namespace plenum::monitor
