// Meshes written by other programs, from the folder that PLENUM_TEST_DATA names.
#include <cstdlib>
#include <fstream>
#include <set>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

class PublicMeshes : public testing::Test {
 protected:
  void SetUp() override {
    const char* data = std::getenv("PLENUM_TEST_DATA");
    if (data == nullptr || *data == '\0') GTEST_SKIP() << "PLENUM_TEST_DATA is not set";
    folder_ = std::filesystem::path(data) / "nek";
  }
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] MeshSettings settings(const std::string& stem, int order = 4) const {
    return settings_of(FileSettings{path(stem + ".re2")}, order);
  }

 private:
  std::filesystem::path folder_;
};

struct Listing {
  std::string stem;
  GlobalIndex elements;
  FaceCounts faces;
};

TEST_F(PublicMeshes, HaveTheirListedCounts) {
  const std::vector<Listing> listings{
      {"conj_ht_2d/conj_ht", 64, {{"I", 24}, {"O", 4}, {"W", 16}, {"v", 4}}},
      {"conj_ht_3d/conj_ht", 192, {{"I", 72}, {"O", 12}, {"W", 48}, {"v", 12}}},
      {"curved_2d/lpt", 532, {{"O", 13}, {"W", 43}, {"v", 4}}},
      {"eddy/eddy_3d_one_layer", 256, {{"zmin", 256}, {"zmax", 256}}},
      {"ethier/ethier", 32, {{"1", 24}}},
      {"gmsh/nekbox", 64, {{"1", 16}, {"2", 16}, {"3", 16}, {"4", 16}, {"5", 16}, {"6", 16}}},
      {"hemi/hemi", 2042, {{"O", 38}, {"SYM", 736}, {"W", 428}, {"v", 30}}},
      {"io_test/io_test", 36, {{"W", 66}}},
      {"kershaw/kershaw", 8000, {{"O", 2400}}},
      {"ktau_channel/channel", 60, {{"SYM", 5}, {"W", 5}, {"zmin", 60}, {"zmax", 60}}},
      {"lowmach/lowMach_test", 64, {{"v", 16}}},
      {"pebble/onepebble2", 1600, {{"W:1", 96}, {"O:2", 64}, {"v:3", 64}}},
      {"pipe_v004/pipe", 320, {{"1", 64}, {"2", 160}, {"3", 160}}},
      {"rayleigh_benard/rbc", 3520, {{"W", 440}, {"v", 640}}},
      {"rod_bundle_7pin/sfr_7pin", 3492, {{"1", 1680}, {"2", 900}, {"3", 582}, {"4", 582}}},
      {"tgv/tgv_20", 8000, {}},
      {"tgv/tgv_8", 512, {}},
      {"turb_pipe/turbPipe", 7920, {{"1", 132}, {"2", 132}, {"3", 1440}}},
      {"turb_pipe_periodic/turbPipe", 1620, {{"W", 360}}}};
  for (const Listing& listing : listings) {
    const Mesh mesh = build(settings(listing.stem));
    EXPECT_EQ(mesh.global_elements, listing.elements) << listing.stem;
    EXPECT_EQ(face_counts(mesh), listing.faces) << listing.stem;
  }
}

TEST_F(PublicMeshes, InOtherFormatsHaveTheirListedCounts) {
  std::vector<Listing> listings{
      {"curved_2d/ext_cyl.rea", 1472, {{"O", 26}, {"W", 16}, {"v", 26}}},
      {"eddy/eddy_uv.rea", 256, {}},
      {"kovasznay/kov.rea", 8, {{"v", 8}}},
      {"rayleigh_benard/ray_9.rea", 9, {{"W", 18}}},
      {"gmsh/box.msh", 64, {{"1", 16}, {"2", 16}, {"3", 16}, {"4", 16}, {"5", 16}, {"6", 16}}},
      {"gmsh/fluid_2d.msh", 15, {{"Inlet", 5}, {"Outlet", 5}, {"Symmetry", 3}, {"Wall", 3}}},
      {"gmsh/solid_2d.msh", 3, {{"Inlet", 1}, {"Outlet", 1}, {"Outer Wall", 3}, {"Inner Wall", 3}}},
      {"turb_pipe/turbPipe.msh", 7920, {{"inlet", 132}, {"outlet", 132}, {"wall", 1440}}}};
  for (const std::string kind : {"8_v41", "20_v22", "20_v41", "27_v22", "27_v41", "27_v41_binary"}) {
    listings.push_back({"gmsh/annulus_hex" + kind + ".msh",
                        24,
                        {{"bottom", 8}, {"top", 8}, {"inner", 12}, {"outer", 12}, {"sides", 12}}});
  }
  for (const auto& [name, elements, faces] : listings) {
    const Mesh mesh = build(settings_of(FileSettings{path(name)}, 2));
    EXPECT_EQ(mesh.global_elements, elements) << name;
    EXPECT_EQ(face_counts(mesh), faces) << name;
    EXPECT_TRUE(mesh.flaws.empty()) << name;
  }
}

TEST_F(PublicMeshes, HaveTheSameShapeInEveryFormat) {
  const auto volume = [&](const std::string& name) {
    return summary_of(build(settings_of(FileSettings{path(name)}, 4))).volume;
  };
  EXPECT_NEAR(volume("turb_pipe/turbPipe.msh"), volume("turb_pipe/turbPipe.re2"), 1e-10);
  EXPECT_NEAR(volume("curved_2d/ext_cyl.rea"), 50 * 30 - pi / 4, 1e-5);
}

TEST_F(PublicMeshes, NeverCrashOrHangWhenABinaryOneIsDamaged) {
  std::ostringstream whole;
  whole << std::ifstream(path("gmsh/annulus_hex27_v41_binary.msh"), std::ios::binary).rdbuf();
  std::mt19937 random(3);
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string damaged = whole.str();
    damaged[random() % damaged.size()] = static_cast<char>(random());
    refused += refusal(SharedFile(damaged, ".msh").settings(2)) == "accepted" ? 0 : 1;
  }
  EXPECT_GT(refused, 30);
}

TEST_F(PublicMeshes, ShareTheVerticesThatNekFound) {
  for (const std::string name : {"conj_ht_2d/conj_ht.ma2", "conj_ht_3d/conj_ht.co2", "ethier/ethier.co2",
                                 "tgv/tgv_8.ma2", "turb_pipe_periodic/turbPipe.ma2"}) {
    const Mesh mesh = build(settings(name.substr(0, name.size() - 4)));
    const int corners = 1 << mesh.dimension;
    std::vector<std::int32_t> records(mesh.global_elements * (1 + corners));
    std::ifstream file(path(name), std::ios::binary);
    ASSERT_TRUE(file.seekg(136).read(reinterpret_cast<char*>(records.data()), 4 * records.size())) << name;

    const std::vector<GlobalIndex> elements = gathered(mesh.element_numbers);
    const std::vector<GlobalIndex> ours = gathered(number_nodes(mesh, 1));
    std::set<GlobalIndex> theirs;
    std::set<std::pair<GlobalIndex, GlobalIndex>> pairs;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const GlobalIndex vertex = records[elements[i / corners] * (1 + corners) + 1 + i % corners];
      theirs.insert(vertex);
      pairs.emplace(vertex, ours[i]);
    }
    EXPECT_EQ(pairs.size(), theirs.size()) << name;
    EXPECT_EQ(count_nodes(mesh, 1), static_cast<GlobalIndex>(theirs.size())) << name;
  }
}

TEST_F(PublicMeshes, HaveTheVolumesOfTheirShapes) {
  // Their corners have about six digits.
  EXPECT_NEAR(summary_of(build(settings("turb_pipe_periodic/turbPipe", 7))).volume, 5 * pi / 4, 1e-5);
  EXPECT_NEAR(summary_of(build(settings("rayleigh_benard/rbc", 7))).volume, pi / 4, 1e-5);
  // A hemisphere of diameter 1 stands on a cylinder 0.05 high.
  EXPECT_NEAR(summary_of(build(settings("hemi/hemi", 7))).volume, 18.2 * 6.4 * 3.25 - pi / 12 - 0.05 * pi / 4, 1e-4);
}

TEST_F(PublicMeshes, OneLayerCanBeMadePeriodic) {
  for (const auto& [stem, nodes] :
       {std::pair{"eddy/eddy_3d_one_layer", 64 * 64 * 4}, {"ktau_channel/channel", 20 * 49 * 4}}) {
    MeshSettings paired = settings(stem);
    paired.periodic = {{"zmin", "zmax"}};
    EXPECT_EQ(count_nodes(build(paired), 4), nodes) << stem;
  }
}

}  // namespace
}  // namespace plenum::mesh::test
