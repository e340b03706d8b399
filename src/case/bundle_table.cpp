#include <plenum/case/tables.hpp>

namespace plenum::cases {

mesh::BundleSettings read_bundle(const Node& table, Values& values) {
  table.allow({"lattice", "domain", "pins", "rod_diameter", "pitch", "duct_size", "length", "periodic", "wire_diameter",
               "wire_lead", "fillet_radius", "wire_gap", "cladding_thickness", "fuel", "resolution", "elements_around",
               "elements_along", "wall_layers", "wall_ratio"});
  const auto number = [&](const std::string& key, auto& setting) {
    if (const Node* node = table.find(key)) setting = values.number(*node);
  };
  const auto count = [&](const std::string& key, auto& setting) {
    if (const Node* node = table.find(key)) setting = values.count(*node);
  };
  mesh::BundleSettings bundle;
  if (const Node* node = table.find("lattice")) {
    bundle.lattice = static_cast<mesh::PinLattice>(node->as_choice({"hexagonal", "square"}));
  }
  if (const Node* node = table.find("domain")) {
    bundle.domain = static_cast<mesh::BundleDomain>(node->as_choice({"bundle", "pin", "subchannel"}));
  }
  count("pins", bundle.pins);
  bundle.rod_diameter = values.positive(table.require("rod_diameter"));
  bundle.pitch = values.positive(table.require("pitch"));
  number("duct_size", bundle.duct_size);
  number("length", bundle.length);
  if (const Node* node = table.find("periodic")) bundle.periodic = node->as_boolean();

  number("wire_diameter", bundle.wire_diameter);
  number("wire_lead", bundle.wire_lead);
  number("fillet_radius", bundle.fillet_radius);
  number("wire_gap", bundle.wire_gap);

  number("cladding_thickness", bundle.cladding_thickness);
  if (const Node* node = table.find("fuel")) bundle.fuel = node->as_boolean();

  count("resolution", bundle.resolution);
  count("elements_around", bundle.elements_around);
  count("elements_along", bundle.elements_along);
  count("wall_layers", bundle.wall_layers);
  number("wall_ratio", bundle.wall_ratio);
  return bundle;
}

}  // namespace plenum::cases
