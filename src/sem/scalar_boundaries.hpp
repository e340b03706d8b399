// The boundary conditions of a scalar, as values at nodes.
#pragma once
#include <plenum/sem/constraints.hpp>
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/patches.hpp>

namespace plenum::sem {

class ScalarBoundaries {
 public:
  /// Throws an InputError for a condition on a boundary that has no face in the space.
  ScalarBoundaries(const Space& space, const mesh::Mesh& mesh, const physics::ScalarSettings& scalar,
                   const std::vector<BoundaryCondition>& flow);

  /// Marks the boundaries that give the value.
  [[nodiscard]] const std::vector<bool>& fixed() const { return fixed_; }
  /// Whether any flux depends on the scalar, and whether that dependence changes in time.
  [[nodiscard]] bool convective() const { return convective_; }
  [[nodiscard]] bool transfer_is_steady() const { return transfer_is_steady_; }
  /// Whether some boundary ties the scalar to a level.
  [[nodiscard]] bool anchored() const { return anchored_; }

  void impose(double time, double* values);
  /// Adds the integrals of the flux that enters where the scalar is zero.
  void add_flux(double time, double* integrals);
  /// Adds scale times the transfer coefficient times area over mass, which makes it part of a reaction coefficient.
  void add_transfer(double time, double scale, double* reaction);

 private:
  /// Its values are flux, transfer coefficient and ambient value.
  struct FluxPatch {
    Patch nodes;
    Array<double> areas;
  };

  const Space& space_;
  std::vector<bool> fixed_;
  bool convective_ = false;
  bool transfer_is_steady_ = true;
  bool anchored_ = false;
  std::vector<Patch> value_patches_;
  std::vector<FluxPatch> flux_patches_;
};

}  // namespace plenum::sem
