#include <gmock/gmock.h>

#include <filesystem>
#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/bench/openblas.hpp>
#include <plenum/bench/scratch_folder.hpp>
#include <plenum/bench/xsmm.hpp>
#include <plenum/core/errors.hpp>

namespace plenum::bench {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

Row timed_row(const std::string& group, double seconds, std::optional<double> baseline, double fraction) {
  Row row;
  row.name = group + " row";
  row.group = group;
  row.size = 8;
  row.seconds = seconds;
  row.baseline_seconds = baseline;
  row.fraction_of_roofline = fraction;
  return row;
}

std::vector<Row> example_rows() {
  return {timed_row("first", 1, 2, 0.1), timed_row("second", 1, std::nullopt, 0.5), timed_row("first", 2, 16, 0.9),
          timed_row("second", 1, 3, 0.5)};
}

TEST(Bench, AnUnknownNameListsTheKnownOnes) {
  EXPECT_THAT(names(), testing::Contains("mxf"));
  EXPECT_THAT([] { run(Communicator::world(), "mfx"); },
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("'mfx'"), HasSubstr("mxf"))));
}

TEST(Bench, RunningAllIsRefusedAtOnceWhereNothingCanBeWritten) {
  const Communicator world = Communicator::world();
  const std::filesystem::path home = std::filesystem::current_path();
  const ScratchFolder folder(Communicator::self());
  std::filesystem::current_path(folder / ".");
  std::filesystem::remove(std::filesystem::current_path());
  EXPECT_THAT([&] { run(world); }, testing::ThrowsMessage<InputError>(HasSubstr("current directory")));
  std::filesystem::current_path(home);
}

TEST(Bench, CallsTheInterfacesWithOrWithoutMpi) {
  const std::vector<Row> rows = call_rows(Communicator::world(), {}, Size::small);
  EXPECT_THAT(rows, testing::IsSupersetOf({testing::Field(&Row::name, "calls, sparse: C"),
                                           testing::Field(&Row::name, "calls, Poisson: C")}));
  const auto in_fortran = [](const Row& row) { return row.name.find("Fortran") != std::string::npos; };
  EXPECT_EQ(std::count_if(rows.begin(), rows.end(), in_fortran), PLENUM_FORTRAN_ROWS);
}

TEST(Bench, SummariesAreGeometricMeansOverWholeGroups) {
  const std::vector<Summary> summaries = summarise(example_rows());
  ASSERT_EQ(summaries.size(), 2U);
  EXPECT_EQ(summaries[0].name, "first");
  EXPECT_THAT(summaries[0].speedup_over_baseline, Optional(DoubleEq(4)));
  EXPECT_DOUBLE_EQ(summaries[0].fraction_of_roofline, 0.3);
  EXPECT_EQ(summaries[0].speedup_over_openblas, std::nullopt);
  EXPECT_EQ(summaries[1].speedup_over_baseline, std::nullopt);
}

TEST(Bench, TheTableShowsADashForAnAbsentBaseline) {
  Result result;
  result.machine.memory_bytes_per_second = 38e9;
  result.rows = example_rows();
  result.summaries = summarise(result.rows);
  EXPECT_THAT(format_table(result), AllOf(HasSubstr("38.0 GB/s"), ContainsRegex("first row +8 [^\n]* 90% +8.00x +-\n"),
                                          ContainsRegex("\nfirst +30% +4.00x +-\nsecond +50% +- +-\n")));
}

TEST(Bench, TheRooflineIsTheSlowerOfBandwidthAndPeak) {
  const Machine machine{"Serial", 2, 1, 10, 100, 40, 80};
  EXPECT_DOUBLE_EQ(roofline_seconds(machine, {50, 40, 0, false, Residency::memory}), 10);
  EXPECT_DOUBLE_EQ(roofline_seconds(machine, {50, 60, 0, false, Residency::cache}), 3);
  EXPECT_DOUBLE_EQ(roofline_seconds(machine, {50, 60, 0, true, Residency::cache}), 1.5);
}

TEST(Bench, CandidatesTakeTurnsAndNeedEveryRank) {
  const Communicator ranks = Communicator::world();
  std::string turns;
  const auto candidate = [&](char letter) -> Candidate {
    return [&turns, letter] {
      if (turns.empty() || turns.back() != letter) turns += letter;
    };
  };
  const Candidate missing_on_one = ranks.rank() == 0 ? Candidate() : candidate('b');
  const auto seconds = least_seconds(ranks, {candidate('a'), missing_on_one, candidate('c')}, 3);
  EXPECT_EQ(turns, "acacac");
  EXPECT_TRUE(seconds[0].has_value() && seconds[2].has_value());
  EXPECT_EQ(seconds[1], std::nullopt);
}

// A is 2 x 3 and B is 3 x 1, so a wrapper that swaps two extents gets another answer.
template <class T>
class Baseline : public testing::Test {
 protected:
  std::vector<T> a{1, 2, 3, 4, 5, 6};
  std::vector<T> b{1, 10, 100};
  std::vector<T> c{-1, -1};
};
using Precisions = testing::Types<double, float>;
TYPED_TEST_SUITE(Baseline, Precisions);

TYPED_TEST(Baseline, LibxsmmOverwritesOrAdds) {
  const auto overwrite = xsmm_kernel<TypeParam>(2, 3, 1);
  if (overwrite == nullptr) GTEST_SKIP() << "no libxsmm";
  overwrite(this->a.data(), this->b.data(), this->c.data());
  EXPECT_THAT(this->c, ElementsAre(531, 642));
  xsmm_kernel<TypeParam>(2, 3, 1, Update::add)(this->a.data(), this->b.data(), this->c.data());
  EXPECT_THAT(this->c, ElementsAre(1062, 1284));
}

std::ptrdiff_t threads_alive() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

TYPED_TEST(Baseline, OpenBlasMultipliesAndStartsNoThreads) {
  const auto threads_before = threads_alive();
  const OpenBlas blas;
  if (!blas.available()) GTEST_SKIP() << "no OpenBLAS";
  blas.multiply(this->a.data(), 2, this->b.data(), 3, this->c.data(), 1);
  EXPECT_THAT(this->c, ElementsAre(531, 642));
  EXPECT_EQ(threads_alive(), threads_before);
}

}  // namespace
}  // namespace plenum::bench
