// Splits the text of an expression into numbers, names and symbols.
#pragma once
#include <string>
#include <vector>

namespace plenum::expression {

struct Token {
  enum class Kind { number, name, symbol, end };
  Kind kind = Kind::end;
  std::string text;
  std::size_t position = 0;
  double value = 0;
};

/// The last token is always of kind `end`.
std::vector<Token> tokenize(const std::string& text);

bool is_name(const std::string& word);

/// Throws an InputError that shows the text with a caret under `position`.
[[noreturn]] void fail_at(const std::string& text, std::size_t position, const std::string& problem);

}  // namespace plenum::expression
