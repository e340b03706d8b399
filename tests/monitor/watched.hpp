// A case with its solver and its observer, and no files.
#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <plenum/monitor/observer.hpp>
#include <plenum/run/simulation.hpp>

namespace plenum::monitor::test {

inline const double pi = std::acos(-1.0);
using Columns = std::map<std::string, std::vector<double>>;

class Watched : private Publisher {
 public:
  explicit Watched(const std::string& text, const std::vector<std::string>& overrides = {})
      : study_(cases::parse_case(text + "\n[time]\nsteps = 0\n", "watched.toml", overrides)),
        simulation_(run::check_case(Communicator::world(), study_)),
        solver(simulation_->start(timers_, nullptr)),
        observer(Communicator::world(), solver, simulation_->boundary_names(), study_.observation) {}

  Watched& advance(int steps, double step) {
    for (int k = 0; k < steps; ++k) {
      solver.advance(step);
      observer.after_step();
    }
    return *this;
  }

  std::map<std::string, double> row() {
    std::map<std::string, double> values;
    for (const MonitorReadings& monitor : observer.measure()) {
      for (const auto& [name, value] : monitor.readings) values[name] = value;
    }
    return values;
  }

  /// A table; or this rank's part of some fields, with x, y and z, and each vector as NAME0, NAME1 and NAME2.
  Columns published(const std::string& name) {
    observer.publish(*this);
    return files_.at(name);
  }

 private:
  void write_table(const std::string& name, const Table& table) override {
    for (const Column& column : table) files_[name][column.name] = column.values;
  }
  [[nodiscard]] bool takes_fields() const override { return true; }
  void write_fields(const std::string& name, const physics::Grid& grid,
                    const std::vector<physics::NamedField>& fields) override {
    Columns& columns = files_[name] = {{"x", {}}, {"y", {}}, {"z", {}}};
    const auto& patches = std::get<physics::PatchGrid>(grid);
    for (std::size_t k = 0; k < patches.coordinates.size(); ++k)
      columns[{"xyz"[k / patches.nodes_per_patch() % patches.dimension]}].push_back(patches.coordinates[k]);
    for (const physics::NamedField& field : fields) {
      for (int c = 0; c < field.components; ++c)
        columns[field.name + (field.components > 1 ? std::to_string(c) : "")] = field.values(c);
    }
  }

  cases::Case study_;
  Timers timers_;
  std::unique_ptr<run::Simulation> simulation_;
  std::map<std::string, Columns> files_;

 public:
  physics::Flow& solver;
  Observer observer;
};

inline void expect_row(const std::map<std::string, double>& row, const std::map<std::string, double>& expected,
                       double tolerance) {
  for (const auto& [name, value] : expected)
    EXPECT_NEAR(row.at(name), value, tolerance * std::max(1.0, std::abs(value))) << name;
}

/// Compares a column with a function of another.
inline void expect_column(const Columns& columns, const std::string& name, const std::string& over,
                          const std::function<double(double)>& exact, double tolerance) {
  ASSERT_EQ(columns.at(name).size(), columns.at(over).size());
  for (std::size_t k = 0; k < columns.at(over).size(); ++k)
    ASSERT_NEAR(columns.at(name)[k], exact(columns.at(over)[k]), tolerance) << name << " at " << columns.at(over)[k];
}

inline void expect_refusal(const std::string& text, const std::vector<std::string>& overrides,
                           const std::string& reason) {
  EXPECT_THAT([&] { Watched(text, overrides); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
}

/// Hagen-Poiseuille flow with a bulk velocity of 1, at Re = 20.
inline const std::string periodic_pipe = R"toml(
mesh.order = 6
mesh.pipe = { diameter = 1, length = 2, elements_across = 4, elements_along = 2, periodic = true }
fluid = { density = 2, viscosity = 0.1, force = [0, 0, 3.2] }
initial.velocity = [0, 0, "2*(1 - 4*(x^2 + y^2))"]
boundary.wall.type = "wall"
)toml";

}  // namespace plenum::monitor::test
