// The tree of a case file, in which every entry knows where it came from.
#pragma once
#include <string>
#include <vector>

namespace plenum::cases {

struct Node {
  enum class Kind { table, array, text, number, boolean, date };

  Kind kind = Kind::table;
  /// Its name in its table.
  std::string key;
  /// "mesh.box.lower", also for the entries of that array.
  std::string path;
  /// "case.toml:12" or "--set".
  std::string origin;
  /// An override made it, and the file has no such entry.
  bool added = false;

  std::string text;
  double number = 0;
  bool boolean = false;
  /// In the order of the file.
  std::vector<Node> children;

  [[nodiscard]] std::string place() const;
  /// Throws an InputError that starts with place(), as do the calls below when the node is not what they need.
  [[noreturn]] void fail(const std::string& problem) const;

  /// Refuses a table with any key but those `known`.
  void allow(const std::vector<std::string>& known) const;
  /// Null if the table has no such key.
  [[nodiscard]] const Node* find(const std::string& name) const;
  [[nodiscard]] const Node& require(const std::string& name) const;
  /// The one of `names` that the table has, or null if it has none.
  [[nodiscard]] const Node* find_one_of(const std::vector<std::string>& names) const;

  [[nodiscard]] const std::vector<Node>& as_table() const;
  [[nodiscard]] const std::vector<Node>& as_array() const;
  [[nodiscard]] const std::string& as_text() const;
  [[nodiscard]] bool as_boolean() const;
  /// The position of this text in `choices`, in any letter case.
  [[nodiscard]] int as_choice(const std::vector<std::string>& choices) const;
};

}  // namespace plenum::cases
