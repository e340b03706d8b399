#include <plenum/expression/evaluator.hpp>
#include <plenum/expression/machine.hpp>

namespace plenum::expression {
namespace {

constexpr int block_width = on_gpu ? 1 : 64;

struct EvaluateBlock {
  const Instruction* program;
  std::size_t length;
  Points points;
  double time;
  double* values;

  KOKKOS_FUNCTION void operator()(std::size_t block) const {
    const std::size_t first = block * block_width;
    const std::size_t left = points.count - first;
    Machine<block_width> machine;
    machine.run(program, length, points, first, left < block_width ? static_cast<int>(left) : block_width, time,
                values);
  }
};

}  // namespace

struct Evaluator::DeviceProgram {
  Array<Instruction> instructions;
};

Evaluator::Evaluator(const Expression& expression)
    : program_(std::make_shared<DeviceProgram>(
          DeviceProgram{to_device("plenum::expression::program", expression.program().instructions)})) {}

void Evaluator::evaluate(const Points& points, double time, double* values) const {
  const std::size_t blocks = (points.count + block_width - 1) / block_width;
  const Array<Instruction>& program = program_->instructions;
  Kokkos::parallel_for("plenum::expression::evaluate", Kokkos::RangePolicy<Execution>(0, blocks),
                       EvaluateBlock{program.data(), program.size(), points, time, values});
}

}  // namespace plenum::expression
