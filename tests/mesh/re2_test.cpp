#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Periodic in x, with one wall bulging by a parabola of area 1/6.
Re2 channel(int dimension) {
  Re2 file = dimension == 2 ? grid({3, 2}) : grid({3, 2, 1});
  file.make_periodic(0, 3);
  file.mark_plane(1, 0, "v");
  file.mark_plane(1, 2, "V");
  file.curves.push_back({2, 1, {1.5, -0.25, 0}, "m"});
  if (dimension == 3) file.curves.push_back({2, 5, {1.5, -0.25, 1}, "m"});
  return file;
}

TEST(Re2, ReadsEveryVersionInBothByteOrders) {
  for (const int dimension : {2, 3}) {
    for (int variant = 0; variant < 8; ++variant) {
      Re2 file = channel(dimension);
      file.version = 1 + variant / 2;
      file.big_endian = variant % 2 == 1;
      SCOPED_TRACE(testing::Message() << dimension << "-D, variant " << variant);
      const Mesh mesh = build(file);
      FaceCounts expected{{"v", 3}, {"V", 3}};
      if (dimension == 3) expected.insert({{"zmin", 6}, {"zmax", 6}});
      EXPECT_EQ(face_counts(mesh), expected);
      EXPECT_EQ(mesh.dimension, dimension);
      EXPECT_NEAR(summary_of(mesh).volume, 6 + 1.0 / 6, 1e-13);
      expect_numbers_match_positions(mesh, {3, 0, 0});
    }
  }
}

TEST(Re2, AllowsFourSpareBytesAtTheEnd) {
  EXPECT_EQ(build(SharedFile(channel(2).bytes() + std::string(4, '\0')).settings()).global_elements, 6);
}

TEST(Re2, ArcsMakeAnExactAnnulusFromAnySide) {
  for (const int dimension : {2, 3}) {
    for (int turns = 0; turns < 4; ++turns) {
      Re2 file = dimension == 2 ? grid({1, 4}) : grid({1, 4, 1});
      file.move_corners([](const Point& p) {
        return Point{(1 + p[0]) * std::cos(p[1] * pi / 2), (1 + p[0]) * std::sin(p[1] * pi / 2), p[2]};
      });
      for (int element = 1; element <= 4; ++element) {
        auto& corners = file.elements[element - 1];
        for (int first = 0; first < 1 << dimension; first += 4) {
          std::rotate(corners.begin() + first, corners.begin() + first + turns, corners.begin() + first + 4);
          file.curves.push_back({1.0 * element, first + 1.0 + (5 - turns) % 4, {2}, "C"});
          file.curves.push_back({1.0 * element, first + 1.0 + (7 - turns) % 4, {-1}, "C"});
        }
      }
      const Mesh mesh = build(file, 12);
      EXPECT_NEAR(summary_of(mesh).volume, 3 * pi, 1e-11);
      EXPECT_NEAR(summary_of(mesh).min_scaled_jacobian, 1, 1e-11);
      expect_numbers_match_positions(mesh);
    }
  }
}

TEST(Re2, MidsideNodesReproduceAQuadraticMap) {
  const auto map = [](const Point& p) {
    return Point{p[0] + 0.1 * p[1] * p[1] * p[2], p[1] - 0.2 * p[2] * p[2] * p[0], p[2] + 0.15 * p[0] * p[0] * p[1]};
  };
  constexpr std::array<int, 12> from{1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4};
  constexpr std::array<int, 12> to{2, 3, 4, 1, 6, 7, 8, 5, 5, 6, 7, 8};
  Re2 file = grid({1, 1, 1});
  const Mesh straight = build(file, 5);
  for (int edge = 0; edge < 12; ++edge) {
    const Point a = file.elements[0][from[edge] - 1];
    const Point b = file.elements[0][to[edge] - 1];
    const Point middle = map({(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2});
    file.curves.push_back({1, edge + 1.0, {9, 9, 9}, "m"});  // replaced by the next record
    file.curves.push_back({1, edge + 1.0, {middle[0], middle[1], middle[2]}, "m"});
  }
  file.move_corners(map);
  const Mesh curved = build(file, 5);
  for (int node = 0; node < curved.elements() * curved.nodes_per_element(); ++node) {
    EXPECT_THAT(node_position(curved, 0, node),
                testing::Pointwise(testing::DoubleNear(1e-14), map(node_position(straight, 0, node))));
  }
}

/// Six elements between radii 1 and 2, about (5, 0, 0).
Re2 shell(std::mt19937& random) {
  Re2 file;
  for (int face = 0; face < 6; ++face) {
    Re2 part = grid({1, 1, 1});
    part.move_corners([&](const Point& p) {
      const double sign = face % 2 == 0 ? 1 : -1;
      const double scale = (1 + p[2]) / std::sqrt(3.0);
      Point corner{sign * scale * (2 * p[0] - 1), scale * (2 * p[1] - 1), sign * scale};
      std::rotate(corner.begin(), corner.begin() + face / 2, corner.end());
      corner[0] += 5;
      return corner;
    });
    file.elements.push_back(part.elements[0]);
  }
  file.turn_elements(random);
  for (int index = 0; index < 36; ++index) {
    const int element = 1 + index / 6;
    const int face = 1 + index % 6;
    const Point centre = file.face_centre(element, face);
    const double radius = std::sqrt(3.0) * std::hypot(centre[0] - 5, centre[1], centre[2]);
    if (std::abs(radius - std::round(radius)) > 1e-9) continue;
    file.curves.push_back({1.0 * element, 1.0 * face, {5, 0, 0, std::round(radius)}, "s"});
    file.blocks[0].push_back({1.0 * element, 1.0 * face, {}, radius < 1.5 ? "W" : "v"});
  }
  return file;
}

TEST(Re2, SpheresMakeAnExactShell) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3; ++trial) {
    const Mesh mesh = build(shell(random), 14);
    const MeshSummary summary = summary_of(mesh);
    EXPECT_NEAR(summary.volume, 4 * pi / 3 * 7, 1e-8);
    ASSERT_THAT(mesh.boundary_names, ElementsAre("W", "v"));
    EXPECT_NEAR(summary.boundaries[0].area, 4 * pi, 1e-8);
    EXPECT_NEAR(summary.boundaries[1].area, 16 * pi, 1e-8);
    expect_numbers_match_positions(mesh);
  }
}

Re2 marked_square(const std::array<std::string, 4>& codes, const std::array<double, 4>& numbers) {
  Re2 file = grid({2, 2});
  for (int side = 0; side < 4; ++side) file.mark_plane(side / 2, 2 * (side % 2), codes[side], numbers[side]);
  return file;
}

TEST(Re2, NamesPlaceholdersByNumber) {
  EXPECT_THAT(build(marked_square({"EXO", "MSH", "EXO", "EXO"}, {10, 2, 7, 10})).boundary_names,
              ElementsAre("2", "7", "10"));
}

TEST(Re2, KeepsCodeAndNumberWhenTheWholeBlockIsNumbered) {
  const Mesh mesh = build(marked_square({"v", "O", "W", "W"}, {1, 2, 3, 4}));
  EXPECT_THAT(mesh.boundary_names, ElementsAre("v:1", "O:2", "W:3", "W:4"));
  EXPECT_THAT(boundaries_named(mesh.boundary_names, "W"), ElementsAre(2, 3));
  EXPECT_THAT(boundaries_named(mesh.boundary_names, "4"), ElementsAre(3));
  EXPECT_THAT(boundaries_named(mesh.boundary_names, "W:3"), ElementsAre(2));
  EXPECT_THAT(boundaries_named(mesh.boundary_names, "V"), ElementsAre());
}

TEST(Re2, IgnoresLeftoverNumbersAndInteriorRecords) {
  Re2 file = marked_square({"v", "O", "W", "W"}, {0, 0, 1, 0.5});
  file.mark_plane(0, 1, "E");
  file.mark_plane(1, 1, "");
  EXPECT_EQ(face_counts(build(file)), (FaceCounts{{"v", 2}, {"O", 2}, {"W", 4}}));
}

TEST(Re2, NamesOuterFacesThatHaveNoRecord) {
  Re2 file = grid({2, 2});
  file.elements.pop_back();
  EXPECT_EQ(face_counts(build(file)), (FaceCounts{{"xmin", 2}, {"xmax", 1}, {"ymin", 2}, {"ymax", 1}, {"unnamed", 2}}));
}

TEST(Re2, JoinsSolidToFluidAndGivesTheFluidABoundary) {
  Re2 file = grid({3, 2});
  file.solid_elements = 3;
  file.make_periodic(0, 3);
  file.mark_plane(1, 0, "SYM");
  file.mark_plane(1, 0, "t", 0, 1);
  file.mark_plane(1, 2, "I", 0, 1);
  EXPECT_EQ(face_counts(build(file)), (FaceCounts{{"SYM", 3}, {"I", 3}, {"interface", 3}}));

  file.mark_plane(1, 1, "W");
  const Mesh mesh = build(file);
  EXPECT_EQ(face_counts(mesh), (FaceCounts{{"SYM", 3}, {"I", 3}, {"W", 3}}));
  expect_numbers_match_positions(mesh, {3, 0, 0});
  const MeshSummary summary = summary_of(mesh);
  EXPECT_EQ(summary.solid_elements, 3);
  EXPECT_NEAR(summary.fluid_volume, 3, 1e-13);
  for (const BoundarySummary& boundary : summary.boundaries) EXPECT_EQ(boundary.touches_fluid, boundary.name != "I");
}

TEST(Re2Refuses, AMissingFileOrAFolder) {
  EXPECT_THAT(refusal(settings_of(FileSettings{"no-such.re2"})), HasSubstr("no-such.re2: cannot be opened"));
  EXPECT_THAT(refusal(settings_of(FileSettings{testing::TempDir()})), HasSubstr("cannot be opened"));
}

TEST(Re2Refuses, AFileCutAtAnyByte) {
  for (const int version : {1, 2, 4}) {
    Re2 file = grid({1, 1});
    file.version = version;
    file.curves.push_back({1, 1, {2}, "C"});
    file.mark_plane(0, 0, "W");
    if (version == 4) file.mark_plane(0, 0, "t", 0, 1);
    const std::string bytes = file.bytes();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THAT(refusal(SharedFile(bytes.substr(0, size)).settings()), HasSubstr("truncated")) << size;
    }
  }
}

TEST(Re2Refuses, ForeignFilesAndAbsurdCounts) {
  const auto overwritten = [](int version, std::size_t at, const std::string& text) {
    Re2 file = channel(2);
    file.version = version;
    return refusal(SharedFile(file.bytes().replace(at, text.size(), text)).settings());
  };
  EXPECT_THAT(overwritten(2, 0, "$MeshFormat"), HasSubstr("not a .re2 mesh"));
  EXPECT_THAT(overwritten(2, 4, "9"), HasSubstr("not a known version"));
  EXPECT_THAT(overwritten(2, 5, "some words"), HasSubstr("lacks the element counts"));
  EXPECT_THAT(overwritten(2, 80, "abcd"), HasSubstr("byte-order tag"));
  EXPECT_THAT(overwritten(2, 5, "999999999"), HasSubstr("promises 999999999 elements"));
  EXPECT_THAT(overwritten(4, 5, "9999999999999999"), HasSubstr("promises 9999999999999999 elements"));
  EXPECT_THAT(overwritten(2, 5, "       -6"), HasSubstr("header is impossible"));
  EXPECT_THAT(overwritten(2, 14, "  4"), HasSubstr("header is impossible"));
  EXPECT_THAT(overwritten(2, 17, "        7"), HasSubstr("header is impossible"));
  EXPECT_THAT(overwritten(2, 84 + 6 * 72, std::string(8, 'z')), HasSubstr("the curve block promises"));
}

TEST(Re2Refuses, BadCurves) {
  const auto with = [](const Record& curve, int dimension = 3) {
    Re2 file = channel(dimension);
    file.curves.push_back(curve);
    return refusal(file);
  };
  EXPECT_THAT(with({5, 1, {}, "e"}), HasSubstr("element 5: curve type 'e' is not supported"));
  EXPECT_THAT(with({7, 1, {1}, "C"}), HasSubstr("names element 7, but the elements are 1 to 6"));
  EXPECT_THAT(with({5, 13, {}, "m"}), HasSubstr("no such side"));
  EXPECT_THAT(with({5, 9, {1}, "C"}), HasSubstr("side 9 of a 3-D element cannot"));
  EXPECT_THAT(with({5, 1, {}, "s"}, 2), HasSubstr("2-D element cannot have curve type 's'"));
  EXPECT_THAT(with({5, 1, {0.4}, "C"}), HasSubstr("radius 0.4 cannot span"));
  EXPECT_THAT(with({5, 1, {0, 0, 0, 1}, "s"}), HasSubstr("from the centre of its sphere"));
  EXPECT_THAT(with({5, 1, {NAN}, "m"}), HasSubstr("not finite"));
}

TEST(Re2Refuses, BadBoundaryRecords) {
  const auto with = [](const Record& record) {
    Re2 file = channel(2);
    file.blocks[0].push_back(record);
    return refusal(file);
  };
  EXPECT_THAT(with({0, 1, {}, "W"}), HasSubstr("names element 0"));
  EXPECT_THAT(with({NAN, 1, {}, "W"}), HasSubstr("names element nan"));
  EXPECT_THAT(with({1, 5, {}, "W"}), HasSubstr("no such side"));
  EXPECT_THAT(with({1, 1, {}, "\x01"}), HasSubstr("not text"));
  EXPECT_THAT(with({1, 1, {99, 3}, "P"}), HasSubstr("element 99, which does not exist"));
  EXPECT_THAT(with({1, 1, {4, 3}, "P"}), HasSubstr("element 1 at (0.5, 0) is periodic with element 4"));
}

TEST(Re2Refuses, BadCorners) {
  Re2 file = grid({3, 2, 1});
  file.elements[4][6][1] = INFINITY;
  EXPECT_THAT(refusal(file), HasSubstr("element 5 has a coordinate that is not finite"));
  file.elements[4][6] = {1.5, 1.5, 0.25};
  EXPECT_THAT(refusal(file), AllOf(HasSubstr("element 5 is inverted"), HasSubstr("at (1.5, 1.5, 0.25)")));
  file.elements[4][6] = file.elements[4][7];
  EXPECT_THAT(refusal(file), HasSubstr("element 5 is inverted or flat"));
}

TEST(Re2, SurvivesRandomDamage) {
  std::mt19937 random(2);
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string bytes = channel(2 + trial % 2).bytes();
    for (int hit = 0; hit < 3; ++hit) {
      const std::size_t at = random() % bytes.size();
      bytes[at] = static_cast<char>(random());
    }
    const SharedFile file(bytes);
    if (refusal(file.settings()) == "accepted") {
      EXPECT_GT(summary_of(build(file.settings())).volume, 0);
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace plenum::mesh::test
