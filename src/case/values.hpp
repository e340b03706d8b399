// Reads nodes as numbers and formulas, in terms of the case's parameters.
#pragma once
#include <plenum/case/case.hpp>
#include <plenum/case/node.hpp>
#include <set>

namespace plenum::cases {

class Values {
 public:
  enum class Temperature { refused, allowed };

  /// `definitions` is the table [parameters], or null. It must outlive this object.
  explicit Values(const Node* definitions);

  double number(const Node& node);
  double positive(const Node& node);
  std::int64_t integer(const Node& node, std::int64_t least, std::int64_t most);
  /// A positive integer.
  int count(const Node& node);
  std::vector<double> numbers(const Node& array);
  /// In x, y, z and t. A null node gives a formula that is not given().
  Formula scalar_formula(const Node* node, Temperature temperature = Temperature::refused);
  Formula vector_formula(const Node* node, Temperature temperature = Temperature::refused);
  /// For a formula that is compiled later.
  const expression::Parameters& parameters_for(const Node& node);
  bool is_constant(const Node& node);
  /// Rows of a temperature and a positive value.
  physics::Property table(const Node& rows);

  /// Refuses a node, unless it is null, in a case without heat.
  void need_temperature(const Node* node) const;
  bool has_temperature = false;

  /// Call last. A parameter that an override added and that nothing has read is a misspelling.
  void refuse_idle_overrides() const;

 private:
  expression::Expression field(const Node& node, Temperature temperature = Temperature::refused);
  expression::Expression parse(const Node& node);
  void define(const Node& definition, std::vector<std::string>& waiting);

  const Node* definitions_;
  expression::Parameters parameters_;
  std::set<std::string> used_;
};

}  // namespace plenum::cases
