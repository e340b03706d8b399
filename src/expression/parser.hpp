#pragma once
#include <plenum/expression/expression.hpp>
#include <plenum/expression/program.hpp>

namespace plenum::expression {

/// Throws an InputError that points at the fault in the text.
Program compile(const std::string& text, const Parameters& parameters);

}  // namespace plenum::expression
