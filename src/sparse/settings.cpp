#include <array>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse {

std::string name(Method method) {
  return std::array{"automatic", "cg", "bicgstab", "gmres"}.at(static_cast<int>(method));
}

std::string name(Preconditioner preconditioner) {
  constexpr std::array names{"automatic", "none", "jacobi", "chebyshev", "gauss_seidel",
                             "dilu",      "ilu0", "amg",    "direct"};
  return names.at(static_cast<int>(preconditioner));
}

std::string name(Setup setup) { return std::array{"kept", "refreshed", "built"}.at(static_cast<int>(setup)); }

}  // namespace plenum::sparse
