// Reads and integrates a flow over its volume, boundaries and sections.
#pragma once
#include <plenum/monitor/formula.hpp>
#include <plenum/physics/flow.hpp>
#include <variant>

namespace plenum::monitor {

using physics::Region;

/// This rank's part of a volume, surface or curve.
using Where = std::vector<const physics::Sites*>;
/// A component beyond the dimension reads as zeros.
using Factor = std::variant<Quantity, std::shared_ptr<const Formula>>;
/// Of up to three factors.
using Product = std::vector<Factor>;

std::int64_t size_of(const Where& where);

/// Calls are collective, unless they say otherwise. The flow must outlive the survey.
class Survey {
 public:
  Survey(Communicator comm, const physics::Flow& flow, std::vector<std::string> boundary_names);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const physics::Sampler& sampler() const { return *sampler_; }
  [[nodiscard]] const physics::FlowSettings& settings() const { return sampler_->settings(); }
  [[nodiscard]] int dimension() const { return sampler_->dimension(); }
  [[nodiscard]] double time() const { return flow_.time(); }
  [[nodiscard]] const std::vector<std::string>& boundary_names() const { return boundary_names_; }
  /// Due between a change of the flow and the next reading.
  void refresh() { sampler_->refresh(); }

  Where volume(Region region);
  Where boundaries(const std::vector<int>& numbers, Region region);
  Where section(const physics::Levels& levels, double level, Region region);
  Where rim(const physics::Levels& plane, const std::vector<int>& boundaries);

  /// The boundaries of this type that touch the fluid.
  std::vector<int> of_type(physics::BoundaryType type);
  /// Throws an InputError for a name that the mesh lacks. Not collective.
  [[nodiscard]] std::vector<int> named(const std::vector<std::string>& names) const;

  /// Not collective.
  [[nodiscard]] Factor formula(const std::string& text, Ground ground,
                               const expression::Parameters& parameters = {}) const;

  std::vector<double> integrals(const Where& where, const std::vector<Product>& products);
  double integral(const Where& where, const Product& product = {}) { return integrals(where, {product})[0]; }
  double mean(const Where& where, const Product& product);
  /// Of a quantity that has a component for each axis, times a product of up to two factors.
  Vector3 vector_integral(const Where& where, Quantity::Kind kind, const Product& times = {});
  Vector3 vector_mean(const Where& where, Quantity::Kind kind);

  struct Peak {
    double value;
    Vector3 position;
  };
  Peak peak(const Where& where, const Factor& factor);

  /// This rank's part of integrals().
  std::vector<double> local_integrals(const Where& where, const std::vector<Product>& products);
  /// Calls work(number of the piece's first site, its size) for each piece, in which read() gives the piece's values.
  /// Neither is collective.
  void visit(const Where& where, const std::function<void(std::int64_t first, std::int64_t count)>& work);
  const double* read(const Factor& factor);
  /// The values at all sites, end to end. Not collective.
  std::vector<double> on_host(const Where& where, const Factor& factor);

 private:
  Where keep(physics::Pieces pieces);
  double* next_scratch();
  const double* evaluate(const Formula& formula);

  Communicator comm_;
  const physics::Flow& flow_;
  std::unique_ptr<physics::Sampler> sampler_;
  std::vector<std::string> boundary_names_;
  physics::Pieces pieces_;
  // By boundary, or -1 for the volume.
  std::map<std::pair<int, Region>, Where> known_;
  // The piece being visited, and what has been read from it.
  const physics::Sites* piece_ = nullptr;
  std::vector<std::pair<Factor, const double*>> read_;
  std::vector<Buffer> scratch_;
  std::size_t scratch_used_ = 0;
  Buffer zeros_;
};

/// The boundaries that the names stand for, each once. Throws an InputError for a name that stands for none.
std::vector<int> find_boundaries(const std::vector<std::string>& boundary_names, const std::vector<std::string>& names);

}  // namespace plenum::monitor
