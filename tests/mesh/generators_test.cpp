#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

TEST(Box, HasItsVolumeAndBoundaries) {
  const Mesh mesh = build(settings_of(BoxSettings{{-1, 0, 2}, {1, 3, 7}, {2, 3, 4}, {false, true, false}, {}}));
  const MeshSummary summary = summary_of(mesh);
  EXPECT_EQ(summary.elements, 24);
  EXPECT_NEAR(summary.volume, 30, 1e-12);
  EXPECT_NEAR(summary.min_scaled_jacobian, 1, 1e-14);
  EXPECT_THAT(summary.lower, ElementsAre(-1, 0, 2));
  EXPECT_THAT(summary.upper, ElementsAre(1, 3, 7));
  ASSERT_THAT(mesh.boundary_names, ElementsAre("xmin", "xmax", "zmin", "zmax"));
  EXPECT_NEAR(summary.boundaries[1].area, 15, 1e-12);
  EXPECT_NEAR(summary.boundaries[2].area, 6, 1e-12);
  expect_numbers_match_positions(mesh, {0, 3, 0});
}

TEST(Box, MeasuresShearAtEveryOrder) {
  for (int order = 1; order <= max_order; ++order) {
    MeshSettings settings = settings_of(unit_box({2, 1, 1}), order);
    settings.transform = formulas({"x + z", "2*y", "z"});
    const MeshSummary summary = summary_of(build(settings));
    EXPECT_NEAR(summary.volume, 2, 1e-12);
    EXPECT_NEAR(summary.min_scaled_jacobian, std::sqrt(0.5), 1e-12);
    EXPECT_NEAR(summary.boundaries[0].area, 2 * std::sqrt(2.0), 1e-12);
  }
}

MeshSettings graded(const Grading& grading) {
  return settings_of(BoxSettings{{0, 1}, {1, 16}, {1, 4}, {}, {Uniform{}, grading}}, 1);
}

std::vector<double> edges_of(const Grading& grading) {
  const Mesh mesh = build(graded(grading));
  std::vector<double> edges;
  edges.reserve(mesh.elements());
  for (int e = 0; e < mesh.elements(); ++e) edges.push_back(node_position(mesh, e, 3)[1]);
  edges = gathered(edges);
  std::sort(edges.begin(), edges.end());
  return edges;
}

TEST(Box, GradesAnAxis) {
  const auto near = [](const std::vector<double>& edges) { return Pointwise(DoubleNear(1e-13), edges); };
  EXPECT_THAT(edges_of(Geometric{2}), near({2, 4, 8, 16}));
  EXPECT_THAT(edges_of(Geometric{0.5}), near({9, 13, 15, 16}));
  EXPECT_THAT(edges_of(Geometric{1}), near({4.75, 8.5, 12.25, 16}));
  EXPECT_THAT(edges_of(Tanh{0}), near({4.75, 8.5, 12.25, 16}));
  const double half = 7.5 * std::tanh(1.0) / std::tanh(2.0);
  EXPECT_THAT(edges_of(Tanh{2}), near({8.5 - half, 8.5, 8.5 + half, 16}));
  EXPECT_THAT(edges_of(Listed{{1, 1.5, 3, 10, 16}}), near({1.5, 3, 10, 16}));
}

TEST(Box, RefusesBadSettings) {
  EXPECT_THAT(refusal(settings_of(unit_box({2}))), HasSubstr("2 entries each or 3"));
  EXPECT_THAT(refusal(settings_of(BoxSettings{{0, 0}, {1, 1, 1}, {1, 1}, {}, {}})), HasSubstr("not 2, 3 and 2"));
  EXPECT_THAT(refusal(settings_of(unit_box({2, 0}))), HasSubstr("1 or more"));
  EXPECT_THAT(refusal(settings_of(unit_box({2000000000, 2000000000, 2000000000}))), HasSubstr("too large"));
  EXPECT_THAT(refusal(settings_of(BoxSettings{{0, 2}, {1, 1}, {1, 1}, {}, {}})), HasSubstr("along y: lower (2)"));
  EXPECT_THAT(refusal(settings_of(BoxSettings{{0, 0}, {NAN, 1}, {1, 1}, {}, {}})), HasSubstr("along x"));
  EXPECT_THAT(refusal(settings_of(BoxSettings{{0, 0}, {1, 1}, {1, 1}, {false, false, true}, {}})),
              HasSubstr("along z"));
  EXPECT_THAT(refusal(graded(Geometric{0})), HasSubstr("ratio must be positive"));
  EXPECT_THAT(refusal(graded(Tanh{-1})), HasSubstr("0 or more"));
  EXPECT_THAT(refusal(graded(Tanh{1000})), HasSubstr("no width"));
  EXPECT_THAT(refusal(graded(Listed{{1, 16}})), HasSubstr("need 5 edges"));
  EXPECT_THAT(refusal(graded(Listed{{1, 2, 3, 4, 5}})), HasSubstr("from lower (1) to upper (16)"));
  EXPECT_THAT(refusal(graded(Listed{{1, 3, 2, 4, 16}})), HasSubstr("must rise"));
  for (const int order : {0, 24}) EXPECT_THAT(refusal(settings_of(unit_box({1, 1}), order)), HasSubstr("from 1 to 23"));
}

void expect_round_wall_and_axial_t(const Mesh& mesh, double radius) {
  const int n = mesh.order + 1;
  double off_circle = 0;
  int off_axis = 0;
  for (int e = 0; e < mesh.elements(); ++e) {
    for (int node = 0; node < mesh.nodes_per_element(); ++node) {
      const Point at = node_position(mesh, e, node);
      if (mesh.face_boundaries[6 * e + 1] == 0 && node % n == n - 1) {
        off_circle = std::max(off_circle, std::abs(std::hypot(at[0], at[1]) / radius - 1));
      }
      if (node < n * n) continue;
      const Point below = node_position(mesh, e, node - n * n);
      if (at[0] != below[0] || at[1] != below[1] || at[2] <= below[2]) ++off_axis;
    }
  }
  EXPECT_LT(off_circle, 1e-15);
  EXPECT_EQ(off_axis, 0);
}

TEST(Pipe, IsRoundAndWellShapedAtAnyResolution) {
  for (const int across : {3, 4, 5, 6, 9, 16}) {
    for (const double ratio : {0.7, 1.0, 1.5, 4.0}) {
      SCOPED_TRACE(testing::Message() << across << " across, ratio " << ratio);
      const Mesh mesh = build(settings_of(PipeSettings{0.2, 3, across, 2, ratio, false}, 11));
      const MeshSummary summary = summary_of(mesh);
      ASSERT_THAT(mesh.boundary_names, ElementsAre("wall", "inlet", "outlet"));
      EXPECT_NEAR(summary.volume, 0.03 * pi, 1e-12);
      EXPECT_NEAR(summary.boundaries[0].area, 0.6 * pi, 1e-11);
      EXPECT_NEAR(summary.boundaries[2].area, 0.01 * pi, 1e-12);
      EXPECT_GT(summary.min_scaled_jacobian, 0.8);
      expect_round_wall_and_axial_t(mesh, 0.1);
    }
  }
}

TEST(Pipe, IsPeriodicByItsSettingOrByPairing) {
  for (const int along : {1, 2, 3}) {
    for (const bool by_pairing : {false, true}) {
      MeshSettings settings = settings_of(PipeSettings{1, 2, 7, along, 1.5, !by_pairing}, 4);
      if (by_pairing) settings.periodic = {{"inlet", "outlet"}};
      const Mesh mesh = build(settings);
      EXPECT_EQ(face_counts(mesh), (FaceCounts{{"wall", 12 * along}}));
      expect_numbers_match_positions(mesh, {0, 0, 2});
    }
  }
}

TEST(Pipe, RefusesBadSettings) {
  EXPECT_THAT(refusal(settings_of(PipeSettings{0})), HasSubstr("diameter must be positive"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, NAN})), HasSubstr("length must be positive"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, 1, 2})), HasSubstr("at least 3 elements across"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, 1, 6, 0})), HasSubstr("not 6 and 0"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, 1, 2000000000})), HasSubstr("too large"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, 1, 6, 1, -1})), HasSubstr("wall_ratio must be positive"));
  EXPECT_THAT(refusal(settings_of(PipeSettings{1, 1, 6, 1, 1e20})), HasSubstr("no thickness"));
}

}  // namespace
}  // namespace plenum::mesh::test
