#include <plenum/expression/evaluator.hpp>
#include <plenum/expression/lattice.hpp>
#include <plenum/expression/machine.hpp>
#include <plenum/expression/rows.hpp>

namespace plenum::expression {
namespace {

constexpr int block_width = on_gpu ? 1 : 128;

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

/// Takes a block of a row, and counts its values that are not finite.
struct EvaluateRow {
  const Instruction* program;
  std::size_t length;
  Kokkos::Array<const double*, most_tables> tables;
  Lattice lattice;
  int blocks_per_row;
  double time;

  KOKKOS_FUNCTION void operator()(Index block, Index& faults) const {
    const Index row = block / blocks_per_row;
    const Index j = row % lattice.count[1];
    const Index k = row / lattice.count[1];
    const int first = static_cast<int>(block % blocks_per_row) * block_width;
    const int count = lattice.count[0] - first < block_width ? lattice.count[0] - first : block_width;
    const Points points{0, lattice.positions[0], lattice.positions[1] + j, lattice.positions[2] + k,
                        lattice.temperature == nullptr ? nullptr : lattice.temperature + row * lattice.count[0]};
    double* values = lattice.values + j * lattice.stride_y + k * lattice.stride_z;
    Machine<block_width> machine;
    machine.fields = tables.data();
    machine.run(program, length, points, first, count, time, values);
    int found = 0;
    for (int i = 0; i < count; ++i) found |= fabs(values[first + i]) < HUGE_VAL ? 0 : 1;
    faults += found;
  }
};

void run_program(const Array<Instruction>& program, const Points& points, double time, double* values) {
  const std::size_t blocks = (points.count + block_width - 1) / block_width;
  Kokkos::parallel_for("plenum::expression::evaluate", Kokkos::RangePolicy<Execution>(0, blocks),
                       EvaluateBlock{program.data(), program.size(), points, time, values});
}

}  // namespace

struct Evaluator::DeviceProgram {
  Array<Instruction> instructions;
};

Evaluator::Evaluator(const Expression& expression)
    : program_(std::make_shared<DeviceProgram>(
          DeviceProgram{to_device("plenum::expression::program", expression.program().instructions)})) {}

void Evaluator::evaluate(const Points& points, double time, double* values) const {
  run_program(program_->instructions, points, time, values);
}

struct LatticeEvaluator::Parts {
  Array<Instruction> rest;
  std::vector<Array<Instruction>> along_x;
  /// The values of each of those in turn.
  Array<double> tables;
};

LatticeEvaluator::LatticeEvaluator(const Expression& expression) : parts_(std::make_shared<Parts>()) {
  const RowProgram program = row_program(expression.program().instructions);
  parts_->rest = to_device("plenum::expression::program", program.rest);
  for (const std::vector<Instruction>& part : program.along_x) {
    parts_->along_x.push_back(to_device("plenum::expression::program", part));
  }
}

bool LatticeEvaluator::evaluate(const Lattice& lattice, double time) const {
  const Points line{static_cast<std::size_t>(lattice.count[0]), lattice.positions[0]};
  if (const std::size_t size = parts_->along_x.size() * line.count; parts_->tables.size() < size) {
    parts_->tables = allocate<double>("plenum::expression::tables", size);
  }
  Kokkos::Array<const double*, most_tables> tables{};
  for (std::size_t k = 0; k < parts_->along_x.size(); ++k) {
    double* table = parts_->tables.data() + k * line.count;
    run_program(parts_->along_x[k], line, time, table);
    tables[k] = table;
  }
  const int per_row = (lattice.count[0] + block_width - 1) / block_width;
  const Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>> blocks(
      0, Index{per_row} * lattice.count[1] * lattice.count[2]);
  Index faults = 0;
  Kokkos::parallel_reduce("plenum::expression::evaluate_rows", blocks,
                          EvaluateRow{parts_->rest.data(), parts_->rest.size(), tables, lattice, per_row, time},
                          faults);
  return faults == 0;
}

}  // namespace plenum::expression
