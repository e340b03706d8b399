#include <gmock/gmock.h>

#include <plenum/core/errors.hpp>
#include <plenum/poisson/plan.hpp>

namespace plenum::poisson {
namespace {

auto refused(const char* reason) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)); }

Problem grid(int nx, int ny, int nz, double alpha = 0) {
  return {Axis{tanh_faces(nx, 1, alpha)}, Axis{tanh_faces(ny, 1, alpha)}, Axis{tanh_faces(nz, 1, alpha)}};
}

TEST(PoissonProblem, RefusesBadFacesAndBoundaries) {
  const auto with_faces = [](const std::vector<double>& faces) {
    return [faces] { check({Axis{{0, 1}}, Axis{faces}, Axis{{0, 1}}}); };
  };
  EXPECT_THAT(with_faces({0, 1, 1}), refused("faces of y must increase"));
  EXPECT_THAT(with_faces({0, std::nan("")}), refused("face 1 of y is nan"));
  EXPECT_THAT(with_faces({0}), refused("at least 2 faces"));
  EXPECT_THAT(with_faces({0, 1e-200}), refused("choose units"));
  Problem problem = grid(2, 2, 2);
  EXPECT_THAT([&] { set_boundaries(problem, "NN,NN,PD"); }, refused("z is periodic at one end only"));
  for (const char* text : {"", "NN,PP", "NN,PP,DX", "NNN,P,DD", "NN,PP,DN,DD"}) {
    EXPECT_THAT([&] { set_boundaries(problem, text); }, refused("three pairs"));
  }
  set_boundaries(problem, " nn, pp,Dn");
  EXPECT_THAT(problem[2].boundaries, testing::ElementsAre(Boundary::dirichlet, Boundary::neumann));
}

TEST(PoissonProblem, WidthsLoseOnlyTheRoundingOfTheFaces) {
  const std::vector<double> uniform = cell_widths(tanh_faces(100, 0.7, 0));
  EXPECT_THAT(uniform, testing::Each(0.7 / 100));
  std::vector<double> faces = tanh_faces(1024, 2, 6);
  const std::vector<double> mirrored = cell_widths(faces);
  EXPECT_TRUE(std::equal(mirrored.begin(), mirrored.end(), mirrored.rbegin()));
  faces[1] += 1e-13;
  EXPECT_EQ(cell_widths(faces)[0], faces[1]);
}

TEST(PoissonPlan, ReadsWhatItWrites) {
  const std::string text = "ranks=3x2 x=fft y=cyclic_reduction z=gemm lines=transposed exchange=collective";
  EXPECT_EQ(to_string(parse_plan(text)), text);
  EXPECT_EQ(to_string(parse_plan(to_string(Plan()))), to_string(parse_plan(" \r\n")));
  EXPECT_EQ(parse_plan("Y=Thomas,ranks=0x2").methods[1], Method::thomas);
  for (const char* bad :
       {"ranks=2", "ranks=x", "ranks=2x", "ranks=-1x2", "ranks=1x2x3", "ranks=1x99999999999", "ranks"}) {
    EXPECT_THAT([&] { parse_plan(bad); }, refused("such as 2x4"));
  }
  EXPECT_THAT([] { parse_plan("x=fast"); }, refused("choose from"));
  EXPECT_THAT([] { parse_plan("w=fft"); }, refused("no 'w'"));
  EXPECT_THAT([] { parse_plan("x=fft x=gemm"); }, refused("twice"));
}

TEST(PoissonPlan, EliminatesAlongTheCostliestAxisAndSplitsIt) {
  EXPECT_EQ(complete_plan(grid(64, 1024, 64, 6), 2).methods[1], Method::thomas);
  EXPECT_THAT(complete_plan(grid(64, 1024, 64, 6), 2).ranks, testing::ElementsAre(2, 1));
  EXPECT_THAT(complete_plan(grid(100, 100, 100, 1), 2).ranks, testing::ElementsAre(1, 2));
  EXPECT_EQ(complete_plan(grid(100, 100, 100, 1), 2).lines, Lines::distributed);
  EXPECT_EQ(complete_plan(grid(50'000, 2, 2, 1), 2).methods[0], Method::thomas);
}

TEST(PoissonPlan, TakesSlabsUntilTheyAreThin) {
  EXPECT_THAT(complete_plan(grid(256, 256, 256), 8).ranks, testing::ElementsAre(1, 8));
  const std::array<int, 2> ranks = complete_plan(grid(256, 256, 256), 64).ranks;
  EXPECT_GE(std::min(ranks[0], ranks[1]), 4);
}

TEST(PoissonPlan, RefusesWhatCannotBeDone) {
  EXPECT_THAT([] { complete_plan(grid(64, 4, 4), 5); }, refused("cannot feed 5 ranks"));
  EXPECT_THAT([] { complete_plan(grid(8, 8, 8), 4, parse_plan("ranks=3x1")); }, refused("but there are 4"));
  EXPECT_THAT([] { complete_plan(grid(8, 8, 8, 1), 1, parse_plan("y=fft")); }, refused("method for y"));
  EXPECT_THAT([] { complete_plan(grid(8, 8, 8), 1, parse_plan("y=thomas z=thomas")); }, refused("exactly one axis"));
}

TEST(PoissonPlan, PencilsTileTheGridAndKnowTheirNeighbours) {
  Problem problem = grid(5, 7, 3);
  set_boundaries(problem, "PP,DD,PP");
  int cells = 0;
  for (int rank = 0; rank < 6; ++rank) {
    const Pencil pencil = pencil_of(problem, {3, 2}, rank);
    cells += pencil.box.count[0] * pencil.box.count[1] * pencil.box.count[2];
    for (int axis = 0; axis < 3; ++axis) {
      const int end = pencil.box.first[axis] + pencil.box.count[axis];
      const int above = pencil.neighbours[axis][1];
      ASSERT_EQ(above == Pencil::no_neighbour, axis == 1 && end == 7);
      if (above == Pencil::no_neighbour) continue;
      EXPECT_EQ(pencil_of(problem, {3, 2}, above).box.first[axis], end % problem[axis].cells());
      EXPECT_EQ(pencil_of(problem, {3, 2}, above).neighbours[axis][0], rank);
    }
  }
  EXPECT_EQ(cells, 5 * 7 * 3);
}

}  // namespace
}  // namespace plenum::poisson
