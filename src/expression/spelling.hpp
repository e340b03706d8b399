// Forgiving the letter case of names, and suggesting one for a misspelling.
#pragma once
#include <string>
#include <vector>

namespace plenum::expression {

std::string lower_case(std::string word);

/// "; did you mean 'NAME'?" for the nearest of `known`, or nothing if none is near.
std::string did_you_mean(const std::string& word, const std::vector<std::string>& known);

}  // namespace plenum::expression
