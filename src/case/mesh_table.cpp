#include <fmt/core.h>

#include <plenum/case/tables.hpp>

namespace plenum::cases {
namespace {

std::vector<std::string> axis_names(std::size_t dimension) {
  std::vector<std::string> names{"x", "y", "z"};
  names.resize(dimension);
  return names;
}

const std::vector<Node>& per_axis(const Node& array, std::size_t dimension) {
  if (array.as_array().size() != dimension) {
    array.fail(fmt::format("expected {} entries, as 'lower' has, not {}", dimension, array.children.size()));
  }
  return array.children;
}

void grade(mesh::Grading& axis, const Node& node, mesh::Grading grading) {
  if (!std::holds_alternative<mesh::Uniform>(axis)) node.fail("an axis takes only one of ratio, stretch and edges");
  axis = std::move(grading);
}

void read_grading(const Node& table, Values& values, mesh::BoxSettings& box) {
  const std::size_t dimension = box.lower.size();
  const std::vector<std::string> axes = axis_names(dimension);
  const Node* ratios = table.find("ratio");
  const Node* stretches = table.find("stretch");
  const Node* edges = table.find("edges");
  if (edges != nullptr) edges->allow(axes);
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const double ratio = ratios != nullptr ? values.positive(per_axis(*ratios, dimension)[axis]) : 1;
    const double alpha = stretches != nullptr ? values.number(per_axis(*stretches, dimension)[axis]) : 0;
    const Node* listed = edges != nullptr ? edges->find(axes[axis]) : nullptr;
    if (ratio != 1) grade(box.grading[axis], *ratios, mesh::Geometric{ratio});
    if (alpha != 0) grade(box.grading[axis], *stretches, mesh::Tanh{alpha});
    if (listed != nullptr) grade(box.grading[axis], *listed, mesh::Listed{values.numbers(*listed)});
  }
}

mesh::PipeSettings read_pipe(const Node& table, Values& values) {
  table.allow({"diameter", "length", "elements_across", "elements_along", "wall_ratio", "periodic"});
  mesh::PipeSettings pipe;
  if (const Node* node = table.find("diameter")) pipe.diameter = values.positive(*node);
  if (const Node* node = table.find("length")) pipe.length = values.positive(*node);
  if (const Node* node = table.find("elements_across")) pipe.elements_across = values.count(*node);
  if (const Node* node = table.find("elements_along")) pipe.elements_along = values.count(*node);
  if (const Node* node = table.find("wall_ratio")) pipe.wall_ratio = values.positive(*node);
  if (const Node* node = table.find("periodic")) pipe.periodic = node->as_boolean();
  return pipe;
}

std::string boundary_name(const Node& node) {
  return node.kind == Node::Kind::number ? fmt::format("{}", node.number) : node.as_text();
}

mesh::FileSettings read_file(const Node& table, const std::filesystem::path& folder) {
  mesh::FileSettings file{folder / table.require("file").as_text()};
  if (const Node* names = table.find("solid")) {
    for (const Node& name : names->as_array()) file.solids.push_back(boundary_name(name));
  }
  if (const Node* node = table.find("periodic_links")) file.periodic_links = node->as_boolean();
  return file;
}

std::vector<mesh::PeriodicPair> read_periodic_pairs(const Node& array) {
  std::vector<mesh::PeriodicPair> pairs;
  for (const Node& pair : array.as_array()) {
    if (pair.kind != Node::Kind::array || pair.children.size() != 2) {
      pair.fail(R"(expected a list of pairs of boundaries, such as [["inlet", "outlet"]])");
    }
    pairs.push_back({boundary_name(pair.children[0]), boundary_name(pair.children[1])});
  }
  return pairs;
}

}  // namespace

mesh::BoxSettings read_box(const Node& table, Values& values, const std::string& counts) {
  table.allow({"lower", "upper", counts, "periodic", "ratio", "stretch", "edges", "solid"});
  mesh::BoxSettings box;
  box.lower = values.numbers(table.require("lower"));
  const std::size_t dimension = box.lower.size();
  if (dimension != 2 && dimension != 3) table.require("lower").fail("expected 2 or 3 entries");
  for (const Node& entry : per_axis(table.require("upper"), dimension)) box.upper.push_back(values.number(entry));
  for (const Node& entry : per_axis(table.require(counts), dimension)) box.elements.push_back(values.count(entry));
  if (const Node* periodic = table.find("periodic")) {
    for (const Node& axis : periodic->as_array()) box.periodic[axis.as_choice(axis_names(dimension))] = true;
  }
  read_grading(table, values, box);
  box.solid = values.scalar_formula(table.find("solid")).scalar();
  return box;
}

mesh::MeshSettings read_mesh(const Node& table, Values& values, const std::filesystem::path& folder) {
  table.allow({"file", "box", "pipe", "bundle", "order", "refine", "transform", "periodic", "solid", "periodic_links",
               "cartesian"});
  mesh::MeshSettings settings;
  const Node* source = table.find_one_of({"file", "box", "pipe", "bundle"});
  if (source == nullptr)
    table.fail("give a 'file', or one of the tables [mesh.box], [mesh.pipe], [mesh.bundle] and [mesh.cartesian]");
  if (source->key == "file") settings.source = read_file(table, folder);
  if (source->key == "box") settings.source = read_box(*source, values, "elements");
  if (source->key == "pipe") settings.source = read_pipe(*source, values);
  if (source->key == "bundle") settings.source = read_bundle(*source, values);
  if (const Node* node = table.find("order"))
    settings.order = static_cast<int>(values.integer(*node, 1, mesh::max_order));
  for (const char* key : {"solid", "periodic_links"}) {
    if (source->key != "file" && table.find(key) != nullptr) table.require(key).fail("this needs a 'file' from Gmsh");
  }
  if (const Node* node = table.find("refine"))
    settings.refine = static_cast<int>(values.integer(*node, 0, mesh::max_refinement));
  if (const Node* node = table.find("periodic")) settings.periodic = read_periodic_pairs(*node);
  if (const Node* node = table.find("transform")) {
    settings.transform = values.vector_formula(node).components;
    for (const expression::Expression& coordinate : settings.transform) {
      if (coordinate.depends_on(expression::Variable::t)) node->fail("a mesh cannot move, so this cannot use t");
    }
  }
  return settings;
}

}  // namespace plenum::cases
