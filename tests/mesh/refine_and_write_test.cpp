#include <fstream>
#include <plenum/mesh/write_re2.hpp>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

MeshSettings refined(MeshSettings settings, int levels) {
  settings.refine = levels;
  return settings;
}

std::string written_bytes(const Communicator& comm, const MeshSettings& settings) {
  const SharedFile file("");
  if (comm.size() > 1 || Communicator::world().rank() == 0) {
    Inspection inspection = inspect_mesh(comm, settings);
    write_re2(comm, file.path(), settings, {}, inspection);
  }
  Communicator::world().barrier();
  std::ostringstream bytes;
  bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
  return bytes.str();
}

Mesh written_and_read(const MeshSettings& settings) {
  return build(SharedFile(written_bytes(Communicator::world(), settings)).settings(settings.order));
}

/// Periodic in x and one element long, with a solid layer, and with every element numbered in a way of its own.
Re2 turned_slab(int dimension, unsigned seed) {
  Re2 file = dimension == 2 ? grid({1, 3}) : grid({1, 3, 2});
  file.solid_elements = dimension == 2 ? 1 : 3;
  std::mt19937 random(seed);
  file.turn_elements(random);
  file.make_periodic(0, 1);
  file.mark_plane(1, 0, "W");
  return file;
}

TEST(Refine, KeepsBoundariesRegionsAndPeriodicityHoweverElementsAreTurned) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const int dimension = seed < 2 ? 2 : 3;
    const int levels = 1 + static_cast<int>(seed % 2);
    const SharedFile file(turned_slab(dimension, seed).bytes());
    const Mesh coarse = build(file.settings(2));
    const Mesh fine = build(refined(file.settings(2), levels));
    FaceCounts expected = face_counts(coarse);
    for (auto& [name, count] : expected) count <<= levels * (dimension - 1);
    EXPECT_EQ(face_counts(fine), expected);
    EXPECT_EQ(summary_of(fine).solid_elements, summary_of(coarse).solid_elements << levels * dimension);
    expect_numbers_match_positions(fine, {1, 0, 0});
  }
}

TEST(Refine, PutsNewNodesOnTheWallEvenAtOrderOne) {
  const Mesh mesh = build(refined(settings_of(PipeSettings{2, 1, 3, 1}, 1), 2));
  for (int e = 0; e < mesh.elements(); ++e) {
    if (mesh.face_boundaries[6 * e + 1] == no_boundary) continue;
    for (const int corner : {1, 3, 5, 7}) {
      const Point at = node_position(mesh, e, corner);
      EXPECT_NEAR(std::hypot(at[0], at[1]), 1, 1e-13);
    }
  }
  EXPECT_EQ(face_counts(mesh)["wall"], 4 * 16);
}

TEST(Refine, RefusesTooMuch) {
  EXPECT_THAT(refusal(refined(settings_of(unit_box({9, 9, 9})), 8)), HasSubstr("too large"));
  EXPECT_THAT(refusal(refined(settings_of(unit_box({1, 1})), 9)), HasSubstr("from 0 to 8"));
}

TEST(WriteRe2, KeepsAPipeExactlyRound) {
  for (const int levels : {0, 1}) {
    const Mesh mesh = written_and_read(refined(settings_of(PipeSettings{1, 2, 4, 1, 1.5, true}, 8), levels));
    EXPECT_NEAR(summary_of(mesh).volume, pi / 2, 1e-12);
    EXPECT_EQ(face_counts(mesh), (FaceCounts{{"1", 8 << 2 * levels}}));
  }
}

TEST(WriteRe2, KeepsCodesSolidsAndPeriodicity) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const SharedFile file(turned_slab(seed < 2 ? 2 : 3, seed).bytes());
    const MeshSettings settings = refined(file.settings(), static_cast<int>(seed % 2));
    const Mesh original = build(settings);
    const Mesh copy = written_and_read(settings);
    EXPECT_EQ(face_counts(copy), face_counts(original));
    EXPECT_EQ(summary_of(copy).solid_elements, summary_of(original).solid_elements);
    expect_numbers_match_positions(copy, {1, 0, 0});
  }
}

TEST(WriteRe2, GivesTheSameBytesOnAnyNumberOfRanks) {
  MeshSettings wavy = refined(settings_of(unit_box({3, 2, 2})), 1);
  wavy.transform = formulas({"x", "y + 0.1*sin(2*pi*x)", "z"});
  wavy.periodic = {{"xmin", "xmax"}};
  EXPECT_TRUE(written_bytes(Communicator::world(), wavy) == written_bytes(Communicator::self(), wavy));
}

/// A unit square or cube, and against its side x = 1 two of half its height.
Re2 with_hanging_node(int dimension) {
  Re2 file = dimension == 2 ? grid({2, 2}) : grid({2, 2, 1});
  file.move_corners([](const Point& p) { return Point{p[0], p[1] / 2, p[2]}; });
  for (Point& corner : file.elements[0]) corner[1] *= 2;
  file.elements.erase(file.elements.begin() + 2);
  return file;
}

TEST(Flaws, AHangingNodeIsRefusedWithItsPositionEvenIfItsFacesHaveNames) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Re2 file = with_hanging_node(seed < 4 ? 2 : 3);
    std::mt19937 random(seed);
    file.turn_elements(random);
    if (seed % 2 == 1) file.mark_plane(0, 1, "W");
    EXPECT_THAT(refusal(file), AllOf(HasSubstr("hanging node at (1, 0.5"), HasSubstr("element 1 ")));
  }
}

TEST(Flaws, BafflesSlitsAndThinSlantedLayersHaveNoHangingNodes) {
  Re2 baffle = grid({2, 2, 2});
  baffle.mark_plane(0, 1, "W");
  EXPECT_EQ(refusal(baffle), "accepted");

  Re2 slit = with_hanging_node(3);
  for (Point& corner : slit.elements[0]) corner[0] -= 0.001;
  EXPECT_EQ(refusal(slit), "accepted");

  Re2 layer = grid({3, 1});
  layer.move_corners([](const Point& p) { return Point{p[0] + 1e-3 * p[1], 1e-4 * p[1], 0}; });
  EXPECT_EQ(refusal(layer), "accepted");
}

TEST(Flaws, UnnamedFacesAreListedWithAPositionUnlessTheyArePaired) {
  Re2 file = grid({2, 2});
  file.elements.pop_back();
  for (const int axis : {0, 1}) file.mark_plane(axis, 0, "W");
  file.mark_plane(0, 2, "O");
  const Mesh mesh = build(file);
  ASSERT_EQ(mesh.flaws.size(), 2U);
  EXPECT_THAT(describe(mesh.flaws[0], mesh), AllOf(HasSubstr("side ymax"), HasSubstr("element 3 at (0.5, 2)")));
  EXPECT_THAT(describe(mesh.flaws[1], mesh), AllOf(HasSubstr("2 unnamed"), HasSubstr("element 2 at (1.5, 1)")));

  const SharedFile bare(grid({2, 2}).bytes());
  MeshSettings paired = bare.settings();
  paired.periodic = {{"xmin", "xmax"}, {"ymin", "ymax"}};
  EXPECT_TRUE(build(paired).flaws.empty());
}

}  // namespace
}  // namespace plenum::mesh::test
