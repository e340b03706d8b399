#include <plenum/cartesian/momentum.hpp>

namespace plenum::cartesian {
namespace {

// Advection is skew-symmetric (Verstappen and Veldman, J. Comput. Phys. 187, 2003): each face of the control volume
// carries half of the value beyond it. Weighting the carrying velocity by widths conserves energy on any grid.
template <int Part, int Axis>
KOKKOS_FORCEINLINE_FUNCTION double advection_along(const Layout& layout, const Components& velocity, const Cell& cell) {
  const double* carried = velocity[Part] + cell.at;
  const Index across = layout.step(Axis);
  const double inverse_length = layout.along(Axis, Part).inverse_length[cell.index[Axis]];
  if constexpr (Part == Axis) {
    return ((carried[-across] + carried[0]) * carried[-across] - (carried[0] + carried[across]) * carried[across]) *
           (inverse_length / 4);
  } else {
    const double* carrier = velocity[Axis] + cell.at;
    const Index along = layout.step(Part);
    const double below = layout.half_share_below[Part][cell.index[Part]];
    const double above = layout.half_share_above[Part][cell.index[Part]];
    const double entering = below * carrier[-across] + above * carrier[along - across];
    const double leaving = below * carrier[0] + above * carrier[along];
    return (entering * carried[-across] - leaving * carried[across]) * inverse_length;
  }
}

template <int Dimension, bool Implicit, bool Remember>
struct Predict : Prediction {
  /// A field that the same pass goes on to write.
  const double* written_next;

  struct Terms {
    double value;
    double explicit_terms;
    double rest;
  };

  template <int Part>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Terms terms(const Layout& layout, const Cell& cell) const {
    double advection =
        advection_along<Part, 0>(layout, velocity, cell) + advection_along<Part, 1>(layout, velocity, cell);
    if (Dimension == 3) advection += advection_along<Part, 2>(layout, velocity, cell);
    const double laplacian = layout.laplacian<Dimension>(Part, velocity[Part], cell);
    const double push = uniform[Part] - layout.gradient(Part, pressure, cell);
    if (Implicit) return {0, advection, stage.span * (push + viscosity * laplacian)};
    return {velocity[Part][cell.at], advection + viscosity * laplacian, stage.span * push};
  }

  template <int Part>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Cell& cell, const Terms& terms) const {
    update[Part].template set<Remember>(stage, cell.at, terms.value, terms.explicit_terms, terms.rest);
  }

  template <int Part>
  KOKKOS_FORCEINLINE_FUNCTION void add_forces(const Layout& layout, const Row& row) const {
    if (force[Part] != nullptr) {
      row.each([&](const Cell& cell) {
        update[Part].template add<Remember>(stage, cell.at, per_force * force[Part][cell.at]);
      });
    }
    if (buoyancy[Part] == 0) return;
    row.each([&](const Cell& cell) {
      const double excess = (temperature[cell.at] + temperature[cell.at + layout.step(Part)]) / 2 - reference;
      update[Part].template add<Remember>(stage, cell.at, buoyancy[Part] * excess);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    const auto ahead = [&](Index at) PLENUM_INLINED {
      for (int part = 0; part < Dimension; ++part) {
        fetch_early(velocity[part] + at + layout.stride[Dimension - 1]);
        fetch_early(update[part].history + at);
        fetch_early(update[part].next + at);
      }
      fetch_early(pressure + at + layout.stride[Dimension - 1]);
      fetch_early(written_next + at);
    };
    row.each(ahead, [&](const Cell& cell) PLENUM_INLINED {
      // With all loads before the first store, the components share them.
      const Terms x = terms<0>(layout, cell);
      const Terms y = terms<1>(layout, cell);
      const Terms z = Dimension == 3 ? terms<2>(layout, cell) : Terms{};
      store<0>(cell, x);
      store<1>(cell, y);
      if (Dimension == 3) store<2>(cell, z);
    });
    add_forces<0>(layout, row);
    add_forces<1>(layout, row);
    add_forces<2>(layout, row);
  }
};

template <int Dimension>
struct TakeDivergence : Divergence {
  template <int Part>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double flow(const Layout& layout, const Row& row) const {
    if (direction[Part] == 0) return 0;
    return direction[Part] *
           row.sum([&](const Cell& cell) { return velocity[Part][cell.at] * layout.volume(Part, cell); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    row.once([&] { x_faces.apply(velocity[0], row); });
    if (flow_by_row != nullptr) {
      const double along_x = flow<0>(layout, row);
      const double along_y = flow<1>(layout, row);
      row.report(flow_by_row, along_x + along_y + flow<2>(layout, row));
    }
    row.each([&](const Cell& cell) { result[cell.at] = divergence<Dimension>(layout, velocity, cell); });
  }
};

template <int Dimension>
struct Correct : Correction {
  template <int Part>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double corrected(const Layout& layout, const Cell& cell) const {
    return velocity[Part][cell.at] + (shift[Part] - layout.gradient(Part, potential, cell));
  }

  template <int Part>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double rate(const Layout& layout, const Cell& cell) const {
    return magnitude(velocity[Part][cell.at]) * layout.face[Part].inverse_length[cell.index[Part]];
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    row.once([&] { potential_rules.apply(potential, row); });
    const auto ahead = [&](Index at) PLENUM_INLINED {
      for (int part = 0; part < Dimension; ++part) fetch_early(velocity[part] + at);
      fetch_early(pressure + at);
      fetch_early(potential + at + layout.stride[Dimension - 1]);
    };
    row.each(ahead, [&](const Cell& cell) PLENUM_INLINED {
      const double x = corrected<0>(layout, cell);
      const double y = corrected<1>(layout, cell);
      const double z = Dimension == 3 ? corrected<2>(layout, cell) : 0;
      pressure[cell.at] += per_potential * potential[cell.at];
      velocity[0][cell.at] = x;
      velocity[1][cell.at] = y;
      if (Dimension == 3) velocity[2][cell.at] = z;
    });
    if (per_laplacian != 0) {
      row.each(
          [&](const Cell& cell) { pressure[cell.at] += per_laplacian * layout.laplacian(centres, potential, cell); });
    }
    row.once([&] {
      velocity_rules[0].apply(velocity[0], row);
      velocity_rules[1].apply(velocity[1], row);
      if (Dimension == 3) velocity_rules[2].apply(velocity[2], row);
      pressure_rules.apply(pressure, row);
    });
    if (rate_by_row == nullptr) return;
    row.report(rate_by_row, row.largest([&](const Cell& cell) {
      const double sum = rate<0>(layout, cell) + rate<1>(layout, cell) + (Dimension == 3 ? rate<2>(layout, cell) : 0);
      return sum < HUGE_VAL ? sum : HUGE_VAL;
    }));
  }
};

/// Calls work(dimension), with that as a constant.
template <class Work>
void in_dimension(const Block& block, const Work& work) {
  if (block.grid.dimension == 2) return work(std::integral_constant<int, 2>());
  work(std::integral_constant<int, 3>());
}

}  // namespace

void predict(const Block& block, const Prediction& prediction) {
  const auto run = [&](const auto& kernel) {
    for_rows("plenum::cartesian::predict", block.layout, block.owned, kernel);
  };
  in_dimension(block, [&](auto dimension) {
    if (prediction.stage.implicit)
      return run(Predict<decltype(dimension)::value, true, true>{prediction, prediction.pressure});
    run(Predict<decltype(dimension)::value, false, true>{prediction, prediction.pressure});
  });
}

void take_divergence(const Block& block, const Divergence& divergence) {
  in_dimension(block, [&](auto dimension) {
    for_rows("plenum::cartesian::divergence", block.layout, block.owned,
             TakeDivergence<decltype(dimension)::value>{divergence});
  });
}

void predict_and_take_divergence(const Block& block, const Prediction& prediction,
                                 const std::function<void()>& fill_faces, const Divergence& divergence) {
  const auto run = [&](const auto& first, const auto& second) {
    chain_rows("plenum::cartesian::predict", block.layout, block.owned, first, fill_faces, second);
  };
  in_dimension(block, [&](auto dimension) {
    constexpr int d = decltype(dimension)::value;
    const TakeDivergence<d> second{divergence};
    if (prediction.stage.is_last) return run(Predict<d, false, false>{prediction, divergence.result}, second);
    run(Predict<d, false, true>{prediction, divergence.result}, second);
  });
}

void correct(const Block& block, const Correction& correction) {
  in_dimension(block, [&](auto dimension) {
    for_rows("plenum::cartesian::correct", block.layout, block.owned, Correct<decltype(dimension)::value>{correction});
  });
}

}  // namespace plenum::cartesian
