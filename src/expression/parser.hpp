#pragma once
#include <plenum/expression/expression.hpp>
#include <plenum/expression/program.hpp>

namespace plenum::expression {

/// Throws an InputError that points at the fault in the text. The names in `fields` are further variables.
Program compile(const std::string& text, const Parameters& parameters, const std::vector<std::string>& fields = {});

}  // namespace plenum::expression
