#include <plenum/krylov/bicgstab.hpp>
#include <plenum/krylov/flexible_cg.hpp>
#include <plenum/krylov/gmres.hpp>
#include <plenum/sparse/detail/engine.hpp>
#include <plenum/sparse/detail/factorisations.hpp>

namespace plenum::sparse::detail {
namespace {

/// Jacobi, or with no diagonal no preconditioner at all.
class Diagonal : public Approximation {
 public:
  Diagonal(int rows, const LduOperator* product) : shape_{rows}, product_(product) {}

  void apply(const double* r, double /*size*/, double* z) override {
    if (product_ == nullptr) return assign(shape_, 1, r, z);
    const double* diagonal = product_->diagonal();
    for_each(
        "plenum::sparse::jacobi", shape_,
        KOKKOS_LAMBDA(At at) { z[at.i] = r[at.i] / (diagonal[at.i] == 0 ? 1 : diagonal[at.i]); });
  }

 private:
  Shape shape_;
  const LduOperator* product_;
};

class KrylovIteration : public Iteration {
 public:
  KrylovIteration(const Matrix& matrix, const LduOperator& product, const Recipe& recipe,
                  std::unique_ptr<Approximation> preconditioner)
      : space_{matrix.comm, {matrix.rows}, {}},
        product_(product),
        method_(recipe.method),
        restart_(recipe.preconditioner == Preconditioner::direct ? 5 : 30),
        preconditioner_(std::move(preconditioner)) {}

  krylov::Result improve(double* r, double size, double* x, const krylov::Stopping& stop) override {
    const int vectors = method_ == Method::cg         ? 3
                        : method_ == Method::bicgstab ? krylov::bicgstab_work_vectors
                                                      : krylov::gmres_vectors(restart_);
    if (work_.size() == 0) work_ = allocate<double>("plenum::sparse::krylov_work", vectors * space_.size());
    const auto sized = [&](const double* in, double norm, double* out) { preconditioner_->apply(in, norm, out); };
    if (method_ == Method::cg) {
      double* z = work_.data() + space_.size();
      double* Ap = z + space_.size();
      const auto A = [&](const double* p) { return product_(p, Ap), Ap; };
      const auto M = [&](const double* in, double norm) { return sized(in, norm, z), z; };
      krylov::CgVectors<double> cg{r, work_.data(), x};
      return krylov::flexible_cg(space_, A, M, cg, size, stop);
    }
    if (method_ == Method::bicgstab) {
      return krylov::bicgstab(
          space_, product_, [&](const double* in, double* out) { sized(in, size, out); }, r, x, work_.data(), stop);
    }
    // GMRES leaves its vectors unscaled, so each has a size of its own.
    const auto measured = [&](const double* in, double* out) { sized(in, space_.norm(in), out); };
    assign(space_.shape, 1, r, work_.data());
    const krylov::Result result = krylov::flexible_gmres(space_, product_, measured, restart_, work_.data(), r, stop);
    add(space_.shape, 1, r, x);
    return result;
  }

 private:
  krylov::PlainSpace<double> space_;
  const LduOperator& product_;
  Method method_;
  int restart_;
  std::unique_ptr<Approximation> preconditioner_;
  Array<double> work_;
};

std::unique_ptr<Approximation> make_preconditioner(const Matrix& matrix, const LduOperator& product,
                                                   Preconditioner kind, bool refreshable) {
  switch (kind) {
    case Preconditioner::amg:
      return std::make_unique<Amg>(matrix, Amg::Options{refreshable});
    case Preconditioner::chebyshev:
      return std::make_unique<Amg>(matrix, Amg::Options{refreshable, 1});
    case Preconditioner::gauss_seidel:
      return make_gauss_seidel(matrix);
    case Preconditioner::dilu:
      return make_dilu(matrix);
    case Preconditioner::ilu0:
      return make_ilu0(matrix);
    case Preconditioner::direct:
      return make_direct(matrix);
    default:
      return std::make_unique<Diagonal>(matrix.rows, kind == Preconditioner::jacobi ? &product : nullptr);
  }
}

}  // namespace

Engine::Engine(const Matrix& matrix, const LduOperator& product, const Recipe& recipe, bool refreshable)
    : recipe(recipe) {
  if (recipe.is_trial || recipe == Recipe{Method::bicgstab, Preconditioner::dilu})
    iteration = make_float_dilu(matrix, product, recipe.method);
  if (iteration) return;
  std::unique_ptr<Approximation> preconditioner =
      make_preconditioner(matrix, product, recipe.preconditioner, refreshable);
  amg = dynamic_cast<Amg*>(preconditioner.get());
  iteration = std::make_unique<KrylovIteration>(matrix, product, recipe, std::move(preconditioner));
}

}  // namespace plenum::sparse::detail
