#include "bundle_info.hpp"

#include <fmt/core.h>

namespace plenum::app {
namespace {

Json section_json(const mesh::FlowSection& section) {
  return {{"flow_area", section.flow_area},
          {"wetted_perimeter", section.wetted_perimeter},
          {"hydraulic_diameter", section.hydraulic_diameter()}};
}

}  // namespace

std::string bundle_text(const mesh::BundleSummary& bundle) {
  std::string text = fmt::format("\n{:21}{:>12}{:>14}\n", "bundle", "mesh", "ideal");
  const auto compare = [&](const char* label, double meshed, double ideal) {
    text += fmt::format("{:21}{:12.6g}{:14.6g}{:+9.2f}%\n", label, meshed, ideal, 100 * (meshed / ideal - 1));
  };
  compare("flow area", bundle.meshed.flow_area, bundle.ideal.flow_area);
  compare("wetted perimeter", bundle.meshed.wetted_perimeter, bundle.ideal.wetted_perimeter);
  compare("hydraulic diameter", bundle.meshed.hydraulic_diameter(), bundle.ideal.hydraulic_diameter());
  for (const auto& [label, value] : {std::pair{"duct size", bundle.duct_size},
                                     {"fillet radius", bundle.fillet_radius},
                                     {"wire gap", bundle.wire_gap}}) {
    if (value > 0) text += fmt::format("{:21}{:12.6g}\n", label, value);
  }
  return text;
}

Json bundle_json(const mesh::BundleSummary& bundle) {
  Json json = section_json(bundle.meshed);
  json["ideal"] = section_json(bundle.ideal);
  json["duct_size"] = bundle.duct_size;
  json["fillet_radius"] = bundle.fillet_radius;
  json["wire_gap"] = bundle.wire_gap;
  return json;
}

}  // namespace plenum::app
