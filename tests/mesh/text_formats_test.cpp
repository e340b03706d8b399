// .rea and .msh files written from the formats' descriptions. tests/app/test_gmsh.py has those that Gmsh writes.
#include <fmt/format.h>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string replaced(std::string text, const std::string& old, const std::string& by) {
  EXPECT_THAT(text, HasSubstr(old));
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + by.size())) {
    text.replace(at, old.size(), by);
  }
  return text;
}

std::string rea_block(const Re2& file, const std::vector<Record>& records, int elements) {
  std::vector<Record> faces(std::size_t{2} * file.dimension * elements, {0, 0, {}, "E"});
  for (const Record& record : records) {
    if (record.element <= elements)
      faces[static_cast<int>((record.element - 1) * 2 * file.dimension + record.side - 1)] = record;
  }
  std::string text;
  for (const Record& face : faces)
    text += fmt::format(" {:3}***  1{:14.6E}\n", face.code, fmt::join(face.parameters, ""));
  return text;
}

std::string rea_text(const Re2& file) {
  const int elements = static_cast<int>(file.elements.size());
  std::string text = fmt::format(" ****** PARAMETERS *****\n 1.0 p01\n **MESH DATA** \n {} {} {} NEL,NDIM,NELV\n",
                                 elements, file.dimension, elements - file.solid_elements);
  for (const auto& corners : file.elements) {
    text += "      ELEMENT          1 [    1a]    GROUP     0\n";
    for (int row = 0; row < (file.dimension == 3 ? 6 : 2); ++row) {
      for (int c = 0; c < 4; ++c) text += fmt::format(" {:.7E}", corners[row / 3 * 4 + c][row % 3]);
      text += '\n';
    }
  }
  text += fmt::format("  ***** CURVED SIDE DATA *****\n {} Curved sides follow\n", file.curves.size());
  for (const Record& curve : file.curves) {
    text += fmt::format("{:{}}{:{}}", curve.side, elements < 1000 ? 3 : 2, curve.element, elements < 1000 ? 3 : 6);
    text += fmt::format("{:14.7E} {}\n", fmt::join(curve.parameters, ""), curve.code);
  }
  text += "  ***** BOUNDARY CONDITIONS *****\n  ***** FLUID   BOUNDARY CONDITIONS *****\n";
  text += rea_block(file, file.blocks[0], elements - file.solid_elements);
  text += file.blocks.size() == 1
              ? "  ***** NO THERMAL BOUNDARY CONDITIONS *****\n"
              : "  ***** THERMAL BOUNDARY CONDITIONS *****\n" + rea_block(file, file.blocks[1], elements);
  return text + "   0 PRESOLVE/RESTART OPTIONS  *****\n";
}

Re2 bulging_channel(const std::vector<int>& counts) {
  Re2 file = grid(counts);
  file.make_periodic(0, counts[0]);
  file.mark_plane(1, 0, "W");
  file.curves.push_back({2, 1, {1.5, -0.25, 0}, "m"});
  return file;
}

void expect_same_mesh(const Mesh& mesh, const Mesh& expected) {
  EXPECT_EQ(mesh.coordinates, expected.coordinates);
  EXPECT_EQ(mesh.topology, expected.topology);
  EXPECT_EQ(mesh.regions, expected.regions);
  EXPECT_EQ(face_counts(mesh), face_counts(expected));
}

Mesh read_text(const std::string& text, const char* extension) { return build(SharedFile(text, extension).settings()); }
std::string refusal_of(const std::string& text, const char* extension) {
  return refusal(SharedFile(text, extension).settings(2));
}

TEST(Rea, GivesTheMeshOfTheSameRe2) {
  // The last has the wider columns, and enough lines for the ranks to jump between them.
  for (const std::vector<int>& counts : {std::vector{3, 2}, {3, 2, 2}, {50, 60}}) {
    const Re2 file = bulging_channel(counts);
    expect_same_mesh(read_text(rea_text(file), ".rea"), build(file));
  }
}

TEST(Rea, TakesTheSolidsBoundariesFromTheThermalBlock) {
  Re2 file = grid({3, 2});
  file.solid_elements = 3;
  file.blocks.resize(2);
  file.mark_plane(1, 0, "W");
  file.mark_plane(1, 2, "f", 0, 1);
  EXPECT_EQ(face_counts(read_text(rea_text(file), ".rea"))["f"], 3);
}

TEST(Rea, SendsANegativeCountToTheRe2BesideIt) {
  const SharedFile text(" **MESH DATA**\n -6 2 6\n", ".rea");
  const std::string beside = std::filesystem::path(text.path()).replace_extension(".re2");
  EXPECT_THAT(refusal(text.settings()), HasSubstr(beside + ": cannot be opened"));
}

TEST(Rea, NamesTheLineOfAFault) {
  const std::string text = rea_text(bulging_channel({3, 2}));
  EXPECT_THAT(refusal_of(replaced(text, " 6 2 6 ", " 6000000000 2 6 "), ".rea"),
              HasSubstr("line 4: truncated or damaged"));
  EXPECT_THAT(refusal_of(replaced(text, " 6 2 6 ", " 5 2 5 "), ".rea"), HasSubstr("line 20: expected CURVED SIDE"));
  EXPECT_THAT(refusal_of(replaced(text, " 3.0000000E+00", " NaN"), ".rea"), HasSubstr("line 12: expected a finite"));
  EXPECT_THAT(refusal_of("text\n", ".rea"), HasSubstr("not a .rea mesh"));
}

/// Two unit squares, of which the solid comes first and goes round clockwise. Node tags are sparse and out of order.
constexpr const char* squares_v2 = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
6
7000000000 0 0 5
20 1 0 5
30 2 0 5
4 0 1 5
50 1 1 5
60 2 1 5
$EndNodes
$Elements
7
1 1 2 7 1 7000000000 20
2 1 2 7 2 20 30
3 1 2 8 2 20 30
4 1 2 9 3 4 50
5 1 2 9 4 50 60
6 3 2 2 2 20 50 60 30
7 3 2 1 1 7000000000 20 50 4
$EndElements
$PhysicalNames
3
1 7 "no slip"
1 9 "lid"
2 2 "Solid block"
$EndPhysicalNames
$Periodic
1
1 5 6
1
30 7000000000
$EndPeriodic
)";

constexpr const char* squares_v4 = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
3
1 7 "no slip"
1 9 "lid"
2 2 "Solid block"
$EndPhysicalNames
$Entities
0 3 2 0
1 0 0 5 1 0 5 1 7 0
2 1 0 5 2 0 5 2 8 -7 0
3 0 1 5 2 1 5 1 9 0
1 0 0 5 1 1 5 1 1 0
2 1 0 5 2 1 5 1 2 0
$EndEntities
$Nodes
2 6 4 7000000000
1 1 1 2
7000000000
20
0 0 5 0
1 0 5 1
2 1 0 4
30
4
50
60
2 0 5
0 1 5
1 1 5
2 1 5
$EndNodes
$Elements
5 6 1 7
1 1 1 1
1 7000000000 20
1 2 1 1
2 20 30
1 3 1 2
4 4 50
5 50 60
2 2 3 1
6 20 50 60 30
2 1 3 1
7 7000000000 20 50 4
$EndElements
$Periodic
1
1 5 6
16 1 0 0 2 0 1 0 0 0 0 1 0 0 0 0 1
0
$EndPeriodic
)";

TEST(Msh, ReadsGroupsRegionsAndLinks) {
  for (const char* text : {squares_v2, squares_v4}) {
    const Mesh mesh = read_text(text, ".msh");
    EXPECT_EQ(face_counts(mesh), (FaceCounts{{"no slip", 1}, {"no slip:8", 1}, {"lid", 2}, {"interface", 2}}));
    EXPECT_THAT(mesh.zone_names, testing::ElementsAre("1", "Solid block"));
    EXPECT_EQ(summary_of(mesh).solid_elements, 1);
    EXPECT_NEAR(summary_of(mesh).volume, 2, 1e-14);
    expect_numbers_match_positions(mesh, {2, 0, 0});
  }
}

TEST(Msh, NamesTheCauseOfAFault) {
  const auto with = [](const char* text, const char* old, const char* by) {
    return refusal_of(replaced(text, old, by), ".msh");
  };
  EXPECT_THAT(with(squares_v2, "$Nodes\n6", "$Nodes\n6000000000000"), HasSubstr("line 5: truncated or damaged"));
  EXPECT_THAT(with(squares_v4, "5 6 1 7", "5 6000000000000 1 7"), HasSubstr("line 36: truncated or damaged"));
  EXPECT_THAT(with(squares_v2, "$Elements\n7", "$Elements\n6"), HasSubstr("expected $EndElements"));
  EXPECT_THAT(with(squares_v2, "50 60 30", "50 61 30"), HasSubstr("node 61 is used, but is not in $Nodes"));
  EXPECT_THAT(with(squares_v2, "60 2 1 5", "50 2 1 5"), HasSubstr("node 50 is listed twice"));
  EXPECT_THAT(with(squares_v2, "60 2 1 5", "60 2 1 6"), HasSubstr("add a Physical Volume"));
  EXPECT_THAT(with(squares_v2, "6 3 2", "6 7 2"), AllOf(HasSubstr("line 20"), HasSubstr("pyramids")));
  EXPECT_THAT(with(squares_v2, "6 3 2", "6 36 2"), HasSubstr("-order 2"));
  EXPECT_THAT(with(squares_v4, "4.1 0", "4 0"), HasSubstr("-format msh41"));
  EXPECT_THAT(refusal_of("", ".msh"), HasSubstr("not a Gmsh mesh"));
}

std::vector<std::pair<std::string, const char*>> text_samples() {
  return {{squares_v2, ".msh"}, {squares_v4, ".msh"}, {rea_text(bulging_channel({3, 2})), ".rea"}};
}

TEST(TextMeshes, ReadAlikeHoweverTheyWereSaved) {
  for (const auto& [text, extension] : text_samples()) {
    const std::string saved = "\xEF\xBB\xBF" + replaced(text.substr(0, text.size() - 1), "\n", " \r\n\r\n");
    expect_same_mesh(read_text(saved, extension), read_text(text, extension));
  }
}

TEST(TextMeshes, NeverCrashOrHangWhenDamaged) {
  std::mt19937 random(5);
  int refused = 0;
  for (const auto& [text, extension] : text_samples()) {
    for (int trial = 0; trial < 40; ++trial) {
      std::string damaged = text;
      const std::size_t at = random() % text.size();
      damaged[at] = "0123456789-$ \n"[random() % 14];
      if (trial % 4 == 0) damaged.resize(at);
      refused += refusal_of(damaged, extension) == "accepted" ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 40);
}

}  // namespace
}  // namespace plenum::mesh::test
