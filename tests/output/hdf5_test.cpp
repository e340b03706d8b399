#include <numeric>
#include <plenum/output/hdf5_file.hpp>

#include "folder_test.hpp"

namespace plenum::output {
namespace {

using physics::Box;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Hdf5 : public FolderTest {
 protected:
  /// An array [3][2][5] that counts up from `first`, split along its middle axis: one of three ranks has nothing.
  void write_counting(double first) const {
    const GlobalIndex begin = 2 * world.rank() / world.size();
    const Box box{{3, 2, 5}, {0, begin, 0}, {3, 2 * (world.rank() + 1) / world.size() - begin, 5}};
    std::vector<double> values;
    for (int k = 0; k < 3; ++k) {
      for (int i = 0; i < box.count[1] * 5; ++i) values.push_back(first + static_cast<double>(10 * k + 5 * begin + i));
    }
    Hdf5File file = Hdf5File::create(world, path / "a.h5");
    file.set_attribute("kind", "test");
    file.set_attribute("version", 3);
    file.write("some/group/array", box, values.data());
    file.write_list("nothing", std::vector<float>());
    file.write_list("text", std::string("abc"));
    file.commit();
  }
};

TEST_F(Hdf5, ReadsAnyBoxesOfWhatTheRanksWrote) {
  write_counting(0);
  EXPECT_THAT(files(), ElementsAre("a.h5"));
  const Hdf5File file = Hdf5File::open(world, path / "a.h5");
  file.verify();
  std::vector<double> all(30);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(file.read_list<double>("some/group/array"), all);
  const std::vector<Box> boxes{{{3, 2, 5}, {1, 1, 3}, {2, 1, 1}}, {{3, 2, 5}, {0, 0, 0}, {1, 1, 2}}};
  EXPECT_THAT(file.read<float>("some/group/array", boxes), ElementsAre(18, 28, 0, 1));
  EXPECT_THAT(file.read_list<char>("text"), ElementsAre('a', 'b', 'c'));
  EXPECT_TRUE(file.read_list<float>("nothing").empty());
  EXPECT_EQ(file.text_attribute("kind"), "test");
  EXPECT_EQ(file.number_attribute("version"), 3);
  EXPECT_FALSE(file.has("other/group/array"));
  EXPECT_THAT(
      [&] {
        static_cast<void>(file.read<double>("text", Box{{4}, {0}, {4}}));
      },
      ThrowsMessage<InputError>(HasSubstr("'text' has the shape [3], not [4]")));
}

TEST_F(Hdf5, AFullDiskAtAnyPointLeavesTheEarlierFile) {
  write_counting(0);
  const std::string earlier = contents("a.h5");
  rlim_t room = 0;
  for (std::string error; !(error = error_with_room_for(room, [&] { write_counting(1); })).empty(); room += 2000) {
    ASSERT_THAT(error, HasSubstr("a.h5: File too large"));
    ASSERT_THAT(files(), ElementsAre("a.h5"));
    ASSERT_EQ(contents("a.h5"), earlier);
  }
  EXPECT_GT(room, earlier.size());
  EXPECT_EQ(Hdf5File::open(world, path / "a.h5").read_list<double>("some/group/array").back(), 30);
}

TEST_F(Hdf5, NoChangedByteGivesOtherValues) {
  write_counting(0.1);
  const std::string whole = contents("a.h5");
  const std::vector<double> right = Hdf5File::open(world, path / "a.h5").read_list<double>("some/group/array");
  std::size_t refused = 0;
  constexpr std::size_t stride = 29;
  for (std::size_t place = 0; place < whole.size(); place += stride) {
    std::string damaged = whole;
    damaged[place] ^= 4;
    write_text(world, path / "b.h5", damaged);
    try {
      const Hdf5File file = Hdf5File::open(world, path / "b.h5");
      file.verify();
      ASSERT_EQ(file.read_list<double>("some/group/array"), right);
      ASSERT_EQ(file.text_attribute("kind"), "test");
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GE(refused, right.size() * sizeof(double) / stride);
}

}  // namespace
}  // namespace plenum::output
