#include <algorithm>
#include <cmath>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Connectivity, NumbersMatchPositionsHoweverElementsAreTurned) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<int> counts(trial % 4 == 0 ? 2 : 3);
    for (int& count : counts) count = 1 + static_cast<int>(random() % 3);
    Re2 file = grid(counts);
    std::shuffle(file.elements.begin(), file.elements.end(), random);
    file.turn_elements(random);
    Point periods{};
    std::vector<PeriodicPair> pairs;
    for (int axis = 0; axis < file.dimension; ++axis) {
      const auto how = random() % 3;
      const std::string letter(1, "xyz"[axis]);
      if (how != 0) periods[axis] = counts[axis];
      if (how == 1) file.make_periodic(axis, counts[axis]);
      if (how == 2) pairs.push_back({letter + "max", letter + "min"});
    }
    const SharedFile saved(file.bytes());
    MeshSettings settings = saved.settings(1 + trial % 7);
    settings.periodic = pairs;
    SCOPED_TRACE(trial);
    const Mesh mesh = build(settings);
    expect_numbers_match_positions(mesh, periods);
    EXPECT_EQ(mesh.boundary_names.size(), 2U * std::count(periods.begin(), periods.begin() + file.dimension, 0));
  }
}

TEST(Connectivity, OneElementIsPeriodicInEveryDirectionAtEveryOrder) {
  BoxSettings box = unit_box({1, 1, 1});
  box.periodic = {true, true, true};
  const Mesh mesh = build(settings_of(box));
  for (int order = 1; order <= max_order; ++order) EXPECT_EQ(count_nodes(mesh, order), order * order * order);
}

TEST(Connectivity, NumbersDoNotDependOnThePartition) {
  PipeSettings pipe;
  pipe.periodic = true;
  const Mesh shared = build(settings_of(pipe));
  const Mesh whole = build_mesh(Communicator::self(), settings_of(pipe));
  const std::vector<GlobalIndex> some = number_nodes(shared, 3);
  const std::vector<GlobalIndex> all = number_nodes(whole, 3);
  for (int e = 0; e < shared.elements(); ++e) {
    const auto& numbers = whole.element_numbers;
    const auto same = std::find(numbers.begin(), numbers.end(), shared.element_numbers[e]) - numbers.begin();
    EXPECT_TRUE(std::equal(some.begin() + 64 * e, some.begin() + 64 * (e + 1), all.begin() + 64 * same));
  }
}

/// Each element's copy of a corner is off by its own error, so that no two faces are identical.
void expect_connected(const std::function<Point(const Point&)>& map, double error) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> noise(-error, error);
  Re2 file = grid({6, 5, 4});
  file.turn_elements(random);
  file.make_periodic(0, 6);
  for (const double y : {0, 5}) file.mark_plane(1, y, "W");
  file.mark_plane(2, 0, "v");
  file.mark_plane(2, 4, "O");
  file.move_corners([&](const Point& p) {
    Point corner = map(p);
    for (double& x : corner) x += noise(random);
    return corner;
  });
  const SharedFile saved(file.bytes());
  MeshSettings settings = saved.settings();
  settings.periodic = {{"v", "O"}};
  const Mesh mesh = build(settings);
  EXPECT_EQ(face_counts(mesh), (FaceCounts{{"W", 48}}));
  EXPECT_EQ(count_nodes(mesh, 3), 18 * 16 * 12);
}

TEST(Connectivity, NeedsNoToleranceAtAnyScale) {
  // The steps sweep the faces over the borders of the search's cells and grids.
  for (int step = 0; step < 24; ++step) {
    const double scale = std::pow(2.0, (step - 12) * (2 + 1.0 / 24));
    expect_connected(
        [&](const Point& p) {
          return Point{scale * (p[0] + step / 24.0), scale * p[1], scale * p[2]};
        },
        2e-4 * scale);
  }
}

TEST(Connectivity, HoldsFarFromTheOrigin) {
  for (int step = 0; step < 12; ++step) {
    const double size = std::pow(2.0, step / 12.0);
    expect_connected([&](const Point& p) { return Point{size * p[0] + 1e4, size * p[1] - 3e3, size * p[2]}; }, 0.02);
  }
}

TEST(Connectivity, KeepsVeryThinSlantedElementsApart) {
  expect_connected(
      [](const Point& p) {
        const double y = 1e-8 * (std::pow(40, p[1]) - 1) / 39;
        return Point{0.8 * p[0] - 0.6 * y, 0.6 * p[0] + 0.8 * y, p[2]};
      },
      1e-10);
}

TEST(Connectivity, LeavesABaffleOpen) {
  for (const bool both_sides : {false, true}) {
    Re2 file = grid({2, 2});
    file.blocks[0].push_back({1, 2, {}, "W"});
    if (both_sides) file.blocks[0].push_back({2, 4, {}, "W"});
    const Mesh mesh = build(file);
    EXPECT_EQ(face_counts(mesh)["W"], 2);
    // Its nodes are doubled, all but the one at its tip.
    EXPECT_EQ(count_nodes(mesh, 3), 7 * 7 + 3);
  }
}

TEST(Connectivity, RefusesARepeatedElement) {
  for (const double offset : {0.0, 1e-6}) {
    for (const int across : {1, 3}) {
      Re2 file = grid({across, across});
      file.elements.push_back(file.elements.back());
      for (Point& corner : file.elements.back()) corner[0] += offset;
      EXPECT_THAT(refusal(file), HasSubstr("elements overlap"));
    }
  }
}

TEST(Connectivity, NeverHidesABuriedCopyOfAnElement) {
  for (const double offset : {0.0, 1e-6}) {
    Re2 file = grid({3, 3});
    file.elements.push_back(file.elements[4]);
    for (Point& corner : file.elements.back()) corner[0] += offset;
    // Once its neighbours have found exact matches, the copy's faces are left over.
    if (refusal(file) == "accepted") {
      EXPECT_EQ(face_counts(build(file))["unnamed"], 4);
    } else {
      EXPECT_THAT(refusal(file), HasSubstr("elements overlap"));
    }
  }
}

TEST(Periodic, RefusesBoundariesThatDoNotMatch) {
  Re2 file = grid({2, 2});
  file.move_corners([](const Point& p) { return p == Point{2, 1, 0} ? Point{2, 1.1, 0} : p; });
  const SharedFile saved(file.bytes());
  const auto pairing = [&](const std::vector<PeriodicPair>& pairs) {
    MeshSettings settings = saved.settings();
    settings.periodic = pairs;
    return refusal(settings);
  };
  EXPECT_THAT(pairing({{"xmin", "xmax"}}), AllOf(HasSubstr("translation by (2, 0)"), HasSubstr("at (0, ")));
  EXPECT_THAT(pairing({{"xmin", "ymin"}}), HasSubstr("nothing matches"));
  EXPECT_THAT(pairing({{"xmin", "xmin"}}), HasSubstr("the same faces"));
  EXPECT_THAT(pairing({{"xmin", "top"}}), AllOf(HasSubstr("no boundary 'top'"), HasSubstr("xmin, xmax, ymin, ymax")));
  EXPECT_THAT(pairing({{"ymin", "ymax"}, {"ymin", "xmax"}}), HasSubstr("no boundary 'ymin' left"));
}

TEST(Periodic, RefusesFacesThatAreCurvedDifferently) {
  Re2 file = grid({2, 1});
  file.make_periodic(0, 2);
  file.curves.push_back({2, 2, {3}, "C"});
  EXPECT_THAT(refusal(file), HasSubstr("curved differently"));
  file.curves.push_back({1, 4, {-3}, "C"});
  EXPECT_NEAR(summary_of(build(file)).volume, 2, 1e-13);
}

MeshSettings transformed_box(const std::vector<std::string>& texts) {
  MeshSettings settings = settings_of(unit_box({3, 2}), 8);
  settings.periodic = {{"xmin", "xmax"}};
  settings.transform = formulas(texts);
  return settings;
}

TEST(Transform, MovesEveryNodeAfterPairing) {
  const Mesh mesh = build(transformed_box({"1000*x + y^2", "y*(2 + sin(2*pi*x))"}));
  EXPECT_EQ(count_nodes(mesh, 8), 24 * 17);
  EXPECT_NEAR(summary_of(mesh).volume, 2000, 1e-7);
  EXPECT_DOUBLE_EQ(summary_of(mesh).upper[0], 1001);
}

TEST(Transform, IsRefusedWhenItIsWrong) {
  EXPECT_THAT(refusal(transformed_box({"x*(1 + y/20)", "y"})),
              AllOf(HasSubstr("the transform breaks a periodic match"), HasSubstr("element 1"), HasSubstr("at (0, ")));
  // These two vanish at the corners of the elements.
  EXPECT_THAT(refusal(transformed_box({"x + x*sin(2*pi*y)/20", "y"})), HasSubstr("breaks a periodic match"));
  EXPECT_THAT(refusal(transformed_box({"x", "y + sin(4*pi*y)/10"})), HasSubstr("element 1 is inverted"));
  EXPECT_THAT(refusal(transformed_box({"-x", "y"})), AllOf(HasSubstr("after the transform"), HasSubstr("6 of the 6")));
  EXPECT_THAT(refusal(transformed_box({"x", "log(y)"})), HasSubstr("'log(y)' is not finite at"));
  EXPECT_THAT(refusal(transformed_box({"x", "y + t"})), HasSubstr("x, y and z only"));
  EXPECT_THAT(refusal(transformed_box({"x", "y", "z"})), HasSubstr("needs 2 expressions, not 3"));
}

}  // namespace
}  // namespace plenum::mesh::test
