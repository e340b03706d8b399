#include <fmt/format.h>

#include <algorithm>
#include <plenum/case/node.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/expression/spelling.hpp>

namespace plenum::cases {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string nearest_or_all(const std::string& word, const std::vector<std::string>& known) {
  const std::string nearest = expression::did_you_mean(word, known);
  return nearest.empty() ? fmt::format("; choose from {}", fmt::join(known, ", ")) : nearest;
}

}  // namespace

std::string Node::place() const { return path.empty() ? origin : origin + ": " + path; }

void Node::fail(const std::string& problem) const { throw InputError(place() + ": " + problem); }

void Node::allow(const std::vector<std::string>& known) const {
  for (const Node& child : as_table()) {
    if (contains(known, child.key)) continue;
    child.fail(
        fmt::format("unknown {}{}", child.kind == Kind::table ? "table" : "key", nearest_or_all(child.key, known)));
  }
}

const Node* Node::find(const std::string& name) const { return find_one_of({name}); }

const Node& Node::require(const std::string& name) const {
  const Node* child = find(name);
  if (child == nullptr)
    fail(fmt::format(fmt::runtime(path.empty() ? "the table [{}] is missing" : "'{}' is missing"), name));
  return *child;
}

const Node* Node::find_one_of(const std::vector<std::string>& names) const {
  const Node* found = nullptr;
  for (const Node& child : as_table()) {
    if (!contains(names, child.key)) continue;
    if (found != nullptr) child.fail(fmt::format("give either this or {}, not both", found->path));
    found = &child;
  }
  return found;
}

const std::vector<Node>& Node::as_table() const {
  if (kind != Kind::table) fail(fmt::format("expected a table, written [{}]", path));
  return children;
}

const std::vector<Node>& Node::as_array() const {
  if (kind != Kind::array) fail("expected a list in square brackets");
  return children;
}

const std::string& Node::as_text() const {
  if (kind != Kind::text) fail("expected text in quotes");
  return text;
}

bool Node::as_boolean() const {
  if (kind != Kind::boolean) fail("expected true or false");
  return boolean;
}

int Node::as_choice(const std::vector<std::string>& choices) const {
  if (kind != Kind::text) fail(fmt::format("expected one of \"{}\"", fmt::join(choices, "\", \"")));
  const auto found = std::find(choices.begin(), choices.end(), expression::lower_case(text));
  if (found == choices.end()) fail(fmt::format("unknown value '{}'{}", text, nearest_or_all(text, choices)));
  return static_cast<int>(found - choices.begin());
}

}  // namespace plenum::cases
