// Solves (diffusion K + reaction B) x = b. Residuals and the solution are double. Corrections are found in float, by
// projection on earlier ones and a Krylov method, and refined if float alone cannot reach the tolerance.
#pragma once
#include <plenum/krylov/projection.hpp>
#include <plenum/sem/multigrid.hpp>

namespace plenum::sem {

struct Coefficients {
  double diffusion = 1;
  double reaction = 0;

  bool operator!=(const Coefficients& other) const {
    return diffusion != other.diffusion || reaction != other.reaction;
  }
};

/// Earlier corrections, and the operator that they are orthonormal for.
struct SolutionHistory {
  krylov::Projection<float> projection;
  Coefficients coefficients;
  /// Solves in a row in which projection saved less work than it took.
  int losses = 0;
  /// Solves to go before it is tried again.
  int rest = 0;
};

/// Device memory that a solve may overwrite.
struct EllipticWork {
  /// The shape of the solution.
  double* residual;
  /// work_floats() per point.
  float* floats;
};

struct SolveReport {
  krylov::Outcome outcome = krylov::Outcome::converged;
  int iterations = 0;
  /// The residual of the guess, relative to the guess itself.
  double guess_error = 0;
  double reduction = 0;
};

/// A solve that broke down or ran out of iterations.
struct SolveFailure {
  std::string unknown;
  SolveReport report;
};

inline SolveReport checked(const char* unknown, const SolveReport& report) {
  if (report.outcome != krylov::Outcome::converged) throw SolveFailure{unknown, report};
  return report;
}

class EllipticSolver {
 public:
  static constexpr int gmres_restart = 10;
  static int work_floats();

  /// Jacobi-preconditioned CG, on all components together so that constraints may couple them.
  EllipticSolver(const Space& space, int components, Constraints constraints);
  /// For Poisson's equation: flexible GMRES and p-multigrid. With no fixed boundary the problem is singular: then
  /// the constant part of b is dropped, and x is found up to a constant.
  EllipticSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries);

  /// For Poisson's equation: follows the pinned plan, or else the one that reaches `tolerance` soonest on a trial
  /// problem. Until then the plan is the standard one. Collective.
  void choose_plan(const mesh::Mesh& mesh, const std::optional<MultigridPlan>& pinned, double tolerance,
                   const EllipticWork& work);
  [[nodiscard]] const MultigridPlan& plan() const { return multigrid_->plan(); }

  /// From now on these scalar fields, where not null, multiply the two coefficients. Call it again when they change. A
  /// history suits only fields that are the same whenever the coefficients are.
  void set_fields(const double* diffusion, const double* reaction);

  /// `b` is not yet summed over elements. `x` holds a guess that meets the boundary conditions. The norm of the
  /// residual r is sqrt(r . D^-1 r), with D the operator's diagonal, and it is reduced by stop.target or down to
  /// round-off. `b_scale` is the size, in that norm, of the terms that b was summed from.
  SolveReport solve(Coefficients coefficients, const double* b, double b_scale, double* x, krylov::Stopping stop,
                    SolutionHistory& history, const EllipticWork& work);

  [[nodiscard]] bool singular() const { return singular_; }
  [[nodiscard]] SolutionHistory make_history(int capacity) const { return {{shape_, capacity}, {}}; }

 private:
  void set_coefficients(Coefficients coefficients);
  template <class T>
  [[nodiscard]] kernels::Helmholtz<T> helmholtz(double sign, const T* in, const T* base, T* out) const;
  template <class T>
  void multiply_by_operator(double sign, const T* in, const T* base, T* out) const;
  void find_residual(const double* b, const double* x, double* residual) const;
  krylov::Result iterate(float* floats, float* x, const krylov::Stopping& stop,
                         const std::function<void()>& before_cycle = {}) const;
  [[nodiscard]] Trial try_plan(const float* source, const krylov::Stopping& stop, const EllipticWork& work) const;
  krylov::Result correct(double scale, const krylov::Stopping& stop, bool project, SolutionHistory& history, double* x,
                         const EllipticWork& work) const;

  const Space& space_;
  Shape shape_;
  Constraints constraints_;
  bool singular_ = false;
  std::unique_ptr<Multigrid> multigrid_;
  Coefficients coefficients_{0, 0};
  /// A field that multiplies a coefficient, in both precisions.
  struct Factor {
    const double* precise = nullptr;
    Array<float> rounded;

    void set(Shape shape, const double* field);
    template <class T>
    [[nodiscard]] const T* values() const {
      if constexpr (std::is_same_v<T, float>) {
        return precise != nullptr ? rounded.data() : nullptr;
      } else {
        return precise;
      }
    }
  };
  Factor diffusion_field_;
  Factor reaction_field_;
  Array<float> inverse_diagonal_;
  Array<float> norm_weights_;
};

}  // namespace plenum::sem
