// That other programs read the field files is tested in tests/app.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/output/csv_file.hpp>
#include <plenum/output/field_series.hpp>
#include <set>

namespace plenum::output {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

class Output : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "plenum-XXXXXX";
    ASSERT_TRUE(world.rank() > 0 || mkdtemp(name.data()) != nullptr);
    world.broadcast(name, 0);
    path = name;
  }

  void TearDown() override {
    world.barrier();
    if (world.rank() == 0) fs::remove_all(path);
  }

  /// Collective, so that no rank changes the folder while another looks.
  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) names.insert(entry.path().filename());
    world.barrier();
    return names;
  }

  /// Two cubes of order 3, so that one of three ranks has none.
  [[nodiscard]] mesh::Mesh two_cubes() const {
    return mesh::build_mesh(world, {mesh::BoxSettings{{0, 0, 0}, {2, 1, 1}, {2, 1, 1}, {}, {}}, 3, {}, {}});
  }

  static Snapshot uniform_flow(const mesh::Mesh& mesh) {
    const std::vector<double> ones(mesh.elements() * mesh.nodes_per_element(), 1.0);
    return {12, 0.5, {ones, ones, ones}, ones};
  }

  const Communicator world = Communicator::world();
  fs::path path;
};

TEST_F(Output, ASeriesHasNeksNamesHeaderAndSize) {
  const mesh::Mesh mesh = two_cubes();
  const ResultsFolder folder(world, path, false);
  FieldSeries series(world, folder, mesh, Precision::float32);
  series.append(uniform_flow(mesh));
  series.append(uniform_flow(mesh));
  EXPECT_THAT(files(), ElementsAre("fields.nek5000", "fields0.f00001", "fields0.f00002"));
  EXPECT_EQ(contents(folder.metafile()), "filetemplate: fields%01d.f%05d\nfirsttimestep: 1\nnumtimesteps: 2\n");
  const std::string field = contents(folder.field(2));
  EXPECT_THAT(field, testing::StartsWith(
                         "#std 4  4  4  4          2          2  5.0000000000000E-01        12      0      1 XUP  "));
  EXPECT_EQ(field.size(), 136U + 4 * 2 + 7 * 2 * 64 * 4 + 8 * 7 * 2);
}

TEST_F(Output, AFailedWriteIsReportedOnEveryRankAndPublishesNothing) {
  const mesh::Mesh mesh = two_cubes();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    write_nek_field(world, path / "field", mesh, uniform_flow(mesh), Precision::float64);
  } catch (const ComputationError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(message, HasSubstr("field: File too large"));
  EXPECT_FALSE(fs::exists(path / "field"));
}

TEST_F(Output, CsvRowsAreExactAndOnDiskAtOnce) {
  CsvFile table(world, path / "table.csv");
  table.append({{"step", 0}, {"value", 0.1}});
  table.append({{"step", 12345678}, {"value", 1.0 / 3}});
  EXPECT_EQ(contents(path / "table.csv"), "step,value\n0,0.1\n12345678,0.3333333333333333\n");
}

TEST_F(Output, OverwritingRemovesOnlyOurFilesAndOnlyWhenClaimed) {
  on_first_rank(world, [&] {
    for (const char* name : {"summary.json", "monitors.csv", "fields.nek5000", "fields0.f00007",
                             "fields0.f00008.partial", "fields0.f00007.bak", "notes.txt", "pipe0.f00001"}) {
      std::ofstream(path / name) << "old";
    }
  });
  EXPECT_THAT([&] { ResultsFolder(world, path, false); }, ThrowsMessage<InputError>(HasSubstr("--overwrite")));
  const ResultsFolder folder(world, path, true);
  EXPECT_EQ(files().size(), 8U);
  folder.claim();
  EXPECT_THAT(files(), ElementsAre("fields0.f00007.bak", "notes.txt", "pipe0.f00001"));
  EXPECT_NO_THROW(ResultsFolder(world, path, false).claim());
}

TEST_F(Output, ResultsThatAppearDuringSetUpAreKept) {
  const ResultsFolder folder(world, path, false);
  folder.write_summary("{}");
  EXPECT_THROW(folder.claim(), InputError);
  EXPECT_THAT([&] { ResultsFolder(world, path / "summary.json", true); },
              ThrowsMessage<InputError>(HasSubstr("Not a directory")));
}

}  // namespace
}  // namespace plenum::output
