// What each opcode means, for constant folding, single points, blocks of points on a CPU and GPU threads alike.
#pragma once
#include <cmath>
#include <plenum/expression/elementary.hpp>
#include <plenum/expression/expression.hpp>
#include <plenum/expression/program.hpp>

namespace plenum::expression {

/// Runs a program on up to `Width` points at once, which share the cost of each dispatch.
template <int Width>
class Machine {  // NOLINT(cppcoreguidelines-pro-type-member-init): programs write the stack before they read it
 public:
  /// What Opcode::field reads.
  const double* const* fields = nullptr;

  /// Takes the `count` points that start at `first`, and writes their values from values[first] on.
  PLENUM_EXPRESSION_FUNCTION void run(const Instruction* program, std::size_t length, const Points& points,
                                      std::size_t first, int count, double time, double* values) {
    count_ = count;
    depth_ = 0;
    for (std::size_t k = 0; k < length; ++k) execute(program[k], points, first, time);
    for (int i = 0; i < lanes(); ++i) values[first + i] = stack_[0][i];
  }

 private:
  [[nodiscard]] PLENUM_EXPRESSION_FUNCTION int lanes() const { return Width == 1 ? 1 : count_; }

  PLENUM_EXPRESSION_FUNCTION void push(double value) {
    double* top = stack_[depth_++];
    for (int i = 0; i < lanes(); ++i) top[i] = value;
  }

  PLENUM_EXPRESSION_FUNCTION void load(const double* source, std::size_t first) {
    if (source == nullptr) return push(0);
    if (uniform_) return push(source[0]);
    double* top = stack_[depth_++];
    for (int i = 0; i < lanes(); ++i) top[i] = source[first + i];
  }

  /// Replaces the top `Operands` values by their image under `function`.
  template <int Operands, class Function>
  PLENUM_EXPRESSION_FUNCTION void map(Function function) {
    depth_ -= Operands;
    double(*operands)[Width] = stack_ + depth_;
    if (Width > 1 && uniform_) return push(call<Operands>(function, operands, 0));
    for (int i = 0; i < lanes(); ++i) operands[0][i] = call<Operands>(function, operands, i);
    ++depth_;
  }

  /// Along a row of a grid, what does not depend on x repeats. Zero is left out, since it has two signs.
  template <class Function>
  PLENUM_EXPRESSION_FUNCTION void map_costly(Function function) {
    double operand = 0;
    double image = 0;
    map<1>([&](double next) {
      if (next != operand || next == 0) image = function(next);
      operand = next;
      return image;
    });
  }

  /// By `Series` where that takes the operand, and else by `function`. Constants and single points go the same way, so
  /// that exp(y) - exp(1) is zero at y = 1.
  template <class Series, class Function>
  PLENUM_EXPRESSION_FUNCTION void map_in_simd(Function function) {
    const auto either = [&](double a) { return Series::takes(a) ? Series::of(a) : function(a); };
    if (Width == 1 || uniform_) return map<1>(either);
    double* top = stack_[depth_ - 1];
    const int count = lanes();
    elementary::Bits refused = 0;
    for (int i = 0; i < count; ++i) refused |= static_cast<elementary::Bits>(!Series::takes(top[i]));
    if (refused != 0) return map<1>(either);
    for (int i = 0; i < count; ++i) top[i] = Series::of(top[i]);
  }

  template <int Operands, class Function>
  PLENUM_EXPRESSION_FUNCTION static double call(Function function, double (*operands)[Width], int i) {
    if constexpr (Operands == 1) {
      return function(operands[0][i]);
    } else if constexpr (Operands == 2) {
      return function(operands[0][i], operands[1][i]);
    } else {
      return function(operands[0][i], operands[1][i], operands[2][i]);
    }
  }

  PLENUM_EXPRESSION_FUNCTION void execute(const Instruction& instruction, const Points& points, std::size_t first,
                                          double time) {
    uniform_ = instruction.uniform;
    // clang-format off
    switch (instruction.opcode) {
      case Opcode::constant:      return push(instruction.constant);
      case Opcode::x:             return load(points.x, first);
      case Opcode::y:             return load(points.y, first);
      case Opcode::z:             return load(points.z, first);
      case Opcode::t:             return push(time);
      case Opcode::temperature:   return load(points.temperature, first);
      case Opcode::field:         return load(fields[static_cast<int>(instruction.constant)], first);
      case Opcode::duplicate:     return load(stack_[depth_ - 1], 0);
      case Opcode::negate:        return map<1>([](double a) { return -a; });
      case Opcode::square:        return map<1>([](double a) { return a * a; });
      case Opcode::reciprocal:    return map<1>([](double a) { return 1 / a; });
      case Opcode::sin:           return map_in_simd<elementary::Sine<0>>([](double a) { return std::sin(a); });
      case Opcode::cos:           return map_in_simd<elementary::Sine<1>>([](double a) { return std::cos(a); });
      case Opcode::tan:           return map_costly([](double a) { return std::tan(a); });
      case Opcode::asin:          return map_costly([](double a) { return std::asin(a); });
      case Opcode::acos:          return map_costly([](double a) { return std::acos(a); });
      case Opcode::atan:          return map_costly([](double a) { return std::atan(a); });
      case Opcode::sinh:          return map_costly([](double a) { return std::sinh(a); });
      case Opcode::cosh:          return map_costly([](double a) { return std::cosh(a); });
      case Opcode::tanh:          return map_in_simd<elementary::HyperbolicTangent>([](double a) { return std::tanh(a); });
      case Opcode::exp:           return map_in_simd<elementary::Exponential>([](double a) { return std::exp(a); });
      case Opcode::log:           return map_in_simd<elementary::Logarithm>([](double a) { return std::log(a); });
      case Opcode::log10:         return map_costly([](double a) { return std::log10(a); });
      case Opcode::sqrt:          return map<1>([](double a) { return std::sqrt(a); });
      case Opcode::abs:           return map<1>([](double a) { return std::fabs(a); });
      case Opcode::floor:         return map<1>([](double a) { return std::floor(a); });
      case Opcode::ceil:          return map<1>([](double a) { return std::ceil(a); });
      case Opcode::sign:          return map<1>([](double a) { return a > 0 ? 1 : (a < 0 ? -1 : a); });
      case Opcode::erf:           return map_costly([](double a) { return std::erf(a); });
      case Opcode::add:           return map<2>([](double a, double b) { return a + b; });
      case Opcode::subtract:      return map<2>([](double a, double b) { return a - b; });
      case Opcode::multiply:      return map<2>([](double a, double b) { return a * b; });
      case Opcode::divide:        return map<2>([](double a, double b) { return a / b; });
      case Opcode::pow:           return map<2>([](double a, double b) { return std::pow(a, b); });
      case Opcode::atan2:         return map<2>([](double a, double b) { return std::atan2(a, b); });
      case Opcode::min:           return map<2>([](double a, double b) { return std::fmin(a, b); });
      case Opcode::max:           return map<2>([](double a, double b) { return std::fmax(a, b); });
      case Opcode::mod:           return map<2>([](double a, double b) { return std::fmod(a, b); });
      case Opcode::less:          return map<2>([](double a, double b) { return a < b ? 1.0 : 0.0; });
      case Opcode::less_equal:    return map<2>([](double a, double b) { return a <= b ? 1.0 : 0.0; });
      case Opcode::greater:       return map<2>([](double a, double b) { return a > b ? 1.0 : 0.0; });
      case Opcode::greater_equal: return map<2>([](double a, double b) { return a >= b ? 1.0 : 0.0; });
      case Opcode::equal:         return map<2>([](double a, double b) { return a == b ? 1.0 : 0.0; });
      case Opcode::not_equal:     return map<2>([](double a, double b) { return a != b ? 1.0 : 0.0; });
      case Opcode::select:        return map<3>([](double c, double a, double b) { return c != 0 ? a : b; });
    }
    // clang-format on
  }

  double stack_[max_stack_depth][Width];
  int depth_ = 0;
  int count_ = 0;
  bool uniform_ = false;
};

inline double value_at(const std::vector<Instruction>& program, const Point& at) {
  double value = 0;
  Machine<1> machine{};
  machine.run(program.data(), program.size(), {1, &at.x, &at.y, &at.z, &at.temperature}, 0, 1, at.t, &value);
  return value;
}

}  // namespace plenum::expression
