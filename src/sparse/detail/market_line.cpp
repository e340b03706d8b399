#include <fmt/core.h>

#include <algorithm>
#include <plenum/sparse/detail/market_line.hpp>

namespace plenum::sparse::detail {
namespace {

char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Fortran writes 1.5D+03, and 1.5+103 where the exponent leaves no room for a letter.
std::string with_c_exponent(std::string number) {
  const std::size_t mark = number.find_first_not_of("0123456789.", 1);
  if (mark == std::string::npos) return number;
  const char letter = lower_case(number[mark]);
  if (letter == 'd' || letter == 'q') number[mark] = 'e';
  if ((letter == '+' || letter == '-') && number.size() == mark + 4) number.insert(mark, "e");
  return number;
}

template <class Real>
bool parse_all(const std::string& text, Real& value) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

std::string MarketLine::word() {
  constexpr std::size_t longest = 40;
  std::string text;
  for (; !ends_word(*next_); ++next_) {
    if (text.size() < longest) text += *next_ > ' ' && *next_ <= '~' ? lower_case(*next_) : '?';
  }
  skip_blanks();
  return text;
}

double MarketLine::unusual_number() {
  const char* end = std::find_if(next_, end_, is_blank);
  const std::string text = with_c_exponent({after_plus(), end});
  double value = 0;
  if (!parse_all(text, value)) {
    long double wide = 0;  // so that a number too small for a double becomes zero
    if (!parse_all(text, wide)) fail("a number");
    value = static_cast<double>(wide);
  }
  if (!std::isfinite(value)) fail("a finite number");
  next_ = end;
  skip_blanks();
  return value;
}

void MarketLine::fail(const char* expected) {
  const std::string found = empty() ? "the end of the line" : fmt::format("'{}'", word());
  throw LineError(fmt::format("expected {} but found {}", expected, found));
}

}  // namespace plenum::sparse::detail
