// Fields on elements, from one order to another.
#pragma once
#include <vector>

namespace plenum::mesh {

/// Interpolates values that are [element][node]. Equal orders leave them exactly as they are.
std::vector<double> change_order(int dimension, int from_order, int to_order, std::vector<double> values);

}  // namespace plenum::mesh
