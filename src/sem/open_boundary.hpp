// What keeps advection stable on the boundaries that fluid enters by.
#pragma once
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// The running mean, as integrals against the basis functions.
struct InflowMemory {
  Array<double> advection;
  bool current = false;
};

class OpenBoundary {
 public:
  OpenBoundary(const Space& space, const std::vector<BoundaryCondition>& conditions);

  /// On this rank.
  [[nodiscard]] bool empty() const { return nodes_.size() == 0; }
  [[nodiscard]] InflowMemory make_memory(int components) const;
  /// The nodes that a memory has a value for, one component after another.
  [[nodiscard]] std::vector<LocalIndex> places() const;
  // A sub-cycle needs to know what the flow brings in. Left alone, it would continue the element's polynomial
  // upstream, which is accurate over a short reach but amplifies errors a thousandfold at a CFL number of 2. Beyond
  // that reach the advection term is prescribed: on an inflow as a running mean of itself, and on an outflow as zero.

  /// `integrals` is the advection term of `factor` times a field of this shape.
  template <class T>
  void remember(double factor, Shape shape, const T* integrals, InflowMemory& memory) const;
  /// Overwrites the advection term of about `factor` times that field, at the nodes where `velocity` points inward.
  template <class T>
  void prescribe(const InflowMemory& memory, const T* velocity, double factor, Shape shape, T* integrals) const;
  /// Zeroes a scalar's advection term where fluid returns through an outflow: it comes back with the value it has
  /// there.
  template <class T>
  void hold_backflow(const T* velocity, T* integrals) const;

  /// Where fluid returns through an outflow, adds the drag (u . n) u / 2, which takes away the kinetic energy that
  /// it brings (Braack and Mucha, J. Comput. Math. 32, 2014). The drag is stiff, so each node takes it implicitly.
  void resist_backflow(const double* velocity, double implicit, double* momentum) const;

  struct Node {
    LocalIndex index;
    bool outflow;
    /// The outward normal times the node's area, over its mass.
    double area[3];
  };

 private:
  Shape shape_;
  Array<Node> nodes_;
};

}  // namespace plenum::sem
