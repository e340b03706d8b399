// A small valid case, for tests to vary.
#pragma once
#include <gmock/gmock.h>

#include <plenum/case/case.hpp>
#include <plenum/core/errors.hpp>

namespace plenum::cases {

inline constexpr const char* sample = R"toml([parameters]
nu = "1/Re"
Re = 50
[mesh.box]
lower = [0, -1]
upper = ["2*pi", 1]
elements = [3, "Re/25"]
periodic = ["x"]
[fluid]
viscosity = "nu"
[boundary.ymin]
type = "wall"
[boundary.ymax]
type = "symmetry"
[time]
end = 1
)toml";

struct Refusal {
  std::vector<std::string> overrides;
  std::string message;
};

template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace plenum::cases
