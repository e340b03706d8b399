#include <algorithm>
#include <numeric>
#include <plenum/output/checkpoint.hpp>
#include <plenum/output/grid_identity.hpp>
#include <random>

#include "folder_test.hpp"

namespace plenum::output {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Checkpoint : public FolderTest {
 protected:
  /// This rank's share of 1000 scattered numbers, dealt at random. The last of three ranks gets none if `seed` is 1.
  [[nodiscard]] physics::Rows dealt(unsigned seed) const {
    std::vector<GlobalIndex> all(1000);
    std::iota(all.begin(), all.end(), 0);
    std::mt19937 random(seed);
    std::shuffle(all.begin(), all.end(), random);
    physics::Rows rows{"numbers", {}};
    const int takers = seed == 1 ? std::min(2, world.size()) : world.size();
    for (const GlobalIndex k : all) {
      if (static_cast<int>(random() % takers) == world.rank()) rows.numbers.push_back(k * 5'000'000'011);
    }
    return rows;
  }

  static std::vector<double> values_of(const physics::Rows& rows) {
    std::vector<double> values;
    for (const GlobalIndex number : rows.numbers) values.insert(values.end(), {static_cast<double>(number), 0.1});
    return values;
  }
};

TEST_F(Checkpoint, RowsComeBackHoweverTheyAreDealt) {
  CheckpointWriter writer(world, path / "saved.h5");
  writer.put_rows("values", dealt(1), 2, values_of(dealt(1)).data());
  writer.commit();
  const CheckpointReader reader(world, path / "saved.h5");
  for (const unsigned seed : {1, 2, 3}) EXPECT_EQ(reader.rows("values", dealt(seed)), values_of(dealt(seed)));
  physics::Rows more = dealt(2);
  if (world.rank() == world.size() - 1) more.numbers.push_back(6);
  EXPECT_THAT([&] { static_cast<void>(reader.rows("values", more)); },
              ThrowsMessage<InputError>(HasSubstr("no values for element 7")));
}

TEST_F(Checkpoint, AnotherCartesianGridIsRefused) {
  const auto with_y = [](std::vector<double> faces) {
    return physics::Grid(physics::RectilinearGrid{{{{0, 1}, std::move(faces), {0, 1}}}, {}});
  };
  CheckpointWriter writer(world, path / "saved.h5");
  save_identity(writer, with_y({0, 0.4, 1}));
  writer.commit();
  const CheckpointReader reader(world, path / "saved.h5");
  require_same_grid(world, reader, "saved", with_y({0, 0.4 + 1e-15, 1}));
  const auto expect_refusal = [&](const physics::Grid& grid, const char* reason) {
    EXPECT_THAT([&] { require_same_grid(world, reader, "saved", grid); }, ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  expect_refusal(with_y({0, 0.5, 1}), "its cells lie elsewhere along y");
  expect_refusal(with_y({0, 1}), "it has 2 cells along y, not 1");
  expect_refusal(physics::PatchGrid(), "it has a Cartesian grid");
}

}  // namespace
}  // namespace plenum::output
