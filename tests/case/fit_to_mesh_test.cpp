#include "sample.hpp"

namespace plenum::cases {
namespace {

/// `names` replace the box's ymin and ymax.
sem::FlowSettings fit(const std::vector<std::string>& overrides, const std::vector<std::string>& names = {}) {
  const Communicator world = Communicator::world();
  const Case study = parse_case(sample, "a.toml", overrides);
  mesh::Mesh mesh = mesh::build_mesh(world, study.mesh);
  if (!names.empty()) mesh.boundary_names = names;
  return fit_to_mesh(world, study, mesh, mesh::summarise(world, mesh));
}

TEST(FitToMesh, PutsConditionsInTheOrderOfTheMesh) {
  const sem::FlowSettings flow =
      fit({"boundary={}", "boundary.ymax.type=outflow", "boundary.ymax.pressure=3", "boundary.default.type=inflow",
           "boundary.default.velocity=[4, 5]", "fluid.force=[6, 0]", "initial.velocity=[0, 7]", "initial.pressure=8"});
  ASSERT_EQ(flow.boundaries.size(), 2U);
  EXPECT_EQ(flow.boundaries[0].type, sem::BoundaryType::inflow);
  EXPECT_EQ(flow.boundaries[1].type, sem::BoundaryType::outflow);
  EXPECT_EQ(flow.boundaries[1].pressure(), 3);
  EXPECT_EQ(flow.boundaries[0].velocity[1](), 5);
  EXPECT_EQ(flow.force[0](), 6);
  EXPECT_EQ(flow.initial_velocity[1](), 7);
  EXPECT_EQ(flow.initial_pressure(), 8);
}

TEST(FitToMesh, ANekCodeMayStandForSeveralBoundariesButNoneGetsTwoConditions) {
  const std::vector<std::string> names{"W:1", "W:2"};
  EXPECT_EQ(fit({"boundary={W={type='symmetry'}}"}, names).boundaries[1].type, sem::BoundaryType::symmetry);
  EXPECT_THAT(error_of([&] { fit({"boundary={W={type='wall'}, 2={type='wall'}}"}, names); }),
              testing::HasSubstr("'W:2' already has a condition"));
  EXPECT_THAT(error_of([&] { fit({"boundary={1={type='wall'}}"}, names); }), testing::HasSubstr("[boundary.\"W:2\"]"));
}

TEST(FitToMesh, AFormulaNeedOnlyBeFiniteWhereAndWhenItIsUsed) {
  EXPECT_NO_THROW(fit({"boundary.ymin.velocity=[sqrt(-y), 0]", "exact.pressure=y/t"}));
  EXPECT_NO_THROW(fit({"time.steps=1", "exact.pressure=y/t"}));
}

TEST(FitToMesh, RefusesOnEveryRank) {
  const Refusal refusals[] = {
      {{"mesh.box.periodic=[x, y]"}, "the mesh has no boundary 'ymin'"},
      {{"boundary={ymin={type='wall'}}"}, "no condition for boundary 'ymax'"},
      {{"boundary={}"}, "The mesh's boundaries are: ymin, ymax"},
      {{"boundary.ymim.type=wall"}, "no boundary 'ymim'; did you mean 'ymin'?"},
      {{"boundary.default.type=wall"}, "no boundary is left"},
      {{"initial.velocity=[0, 0, 0]"}, "initial.velocity: the mesh is 2-D, so this needs 2 entries"},
      {{"boundary.ymin.velocity=[0, 0, 0]"}, "needs 2 entries"},
      {{"exact.pressure=z"}, "there is no z"},
      {{"fluid.force=[sqrt(6.2 - x), 0]"}, "fluid.force: \"sqrt(6.2 - x)\" is not finite at x = 6.28319"},
      {{"boundary.ymin.velocity=[sqrt(y), 0]"}, "y = -1"},
      {{"exact.velocity=[0, log(1 - t)]"}, "t = 1"}};
  for (const Refusal& refusal : refusals) {
    EXPECT_THAT(error_of([&] { fit(refusal.overrides); }), testing::HasSubstr(refusal.message));
  }
}

}  // namespace
}  // namespace plenum::cases
