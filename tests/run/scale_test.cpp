// What only shows on more ranks than one stage of RankGroups takes, or with numbers past 2^31.
#include <gmock/gmock.h>

#include <output/folder_test.hpp>
#include <plenum/core/meeting.hpp>
#include <plenum/core/row_owners.hpp>
#include <plenum/core/text_file.hpp>
#include <plenum/mesh/detail/by_position.hpp>
#include <plenum/mesh/detail/re2_file.hpp>
#include <plenum/mesh/detail/text_lines.hpp>
#include <plenum/partition/partition.hpp>
#include <plenum/sem/gather_scatter.hpp>
#include <plenum/sparse/amg.hpp>
#include <plenum/sparse/assembly.hpp>
#include <plenum/sparse/detail/assembly_ranks.hpp>
#include <plenum/sparse/detail/prolongator.hpp>
#include <plenum/sparse/detail/row_source.hpp>
#include <plenum/sparse/solver.hpp>
#include <poisson/oracle.hpp>

namespace plenum {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr GlobalIndex far = GlobalIndex{1} << 32;

// Empty, relayed or sent directly, and of a length that fills no whole word.
std::vector<short> parcel_between(int from, int to, int round) {
  std::mt19937 random(from + 100 * to + 10000 * round);
  std::vector<short> records(std::array{0, 1, 3, 1024, 1025, 40000}[random() % 6]);
  std::iota(records.begin(), records.end(), static_cast<short>(random() % 1000));
  return records;
}

TEST(ManyRanks, DeliverAnyMailOnAnyCount) {
  const Communicator world = Communicator::world();
  for (int lower = 0; 2 * lower <= world.size(); ++lower) {
    const Communicator comm = world.split(world.rank() < lower ? 0 : 1);
    Mail<short> sent;
    Mail<short> expected;
    for (int other = 0; other < comm.size(); ++other) {
      sent[other] = parcel_between(comm.rank(), other, lower);
      if (auto parcel = parcel_between(other, comm.rank(), lower); !parcel.empty()) expected[other] = std::move(parcel);
    }
    EXPECT_TRUE(comm.deliver(sent) == expected) << comm.size() << " ranks";
  }
}

TEST(ManyRanks, UniteTheirSets) {
  const Communicator world = Communicator::world();
  std::vector<int> all(world.size() + 1);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(mesh::united(world, std::set{world.rank(), world.rank() + 1}), all);
}

TEST(ManyRanks, MeetOverAKeyInFewAtATime) {
  const Communicator world = Communicator::world();
  if (world.size() == 1) GTEST_SKIP() << "this needs several ranks";
  const Meeting meeting(world);
  std::map<int, int> values{{-1, world.rank()}, {world.rank() / 2, 1}};
  int merges = 0;
  const auto merge = [&](int& sum, int part) {
    merges += 1;
    sum += part;
  };
  meeting.hold(
      values, [&](std::size_t stage, int key) { return (key + 1) % meeting.stages()[stage].count(); }, merge,
      [](int key, int sum) { return 100 * sum + key; });
  EXPECT_EQ(values[-1], 50 * world.size() * (world.size() - 1) - 1);
  EXPECT_EQ(values[world.rank() / 2], 200 + world.rank() / 2);
  EXPECT_LT(merges, world.size() - 1);
}

using ManyRanksInFiles = output::FolderTest;

// The blank lines fill the shares of several ranks. Each rank jumps its own number of times, and one gives up.
TEST_F(ManyRanksInFiles, FindAnyLineThoughEachIndexesOnlyItsShare) {
  if (world.size() == 1) GTEST_SKIP() << "this needs several ranks";
  constexpr int count = 100000;
  std::string text;
  for (int line = 0; line < count; ++line)
    text += std::to_string(line) + std::string(line == count / 2 ? 3 * count : 1 + line % 2, '\n');
  write_text(world, path / "lines", text);
  mesh::TextLines lines(path / "lines");
  lines.index(world);
  std::mt19937 random(world.rank());
  const auto jump = [&] {
    lines.seek(count);
    EXPECT_EQ(lines.remaining(), 0);
    for (int left = world.rank(); left > 0; --left) {
      const auto position = static_cast<GlobalIndex>(random() % count);
      lines.seek(position);
      EXPECT_EQ(lines.require("a number"), std::to_string(position));
    }
    if (world.rank() != 2) return;
    lines.seek(1);
    lines.require("a number");
    lines.fail("no good");
  };
  EXPECT_THAT([&] { world.agree([&] { lines.together(jump); }); }, ThrowsMessage<InputError>(HasSubstr("2: no good")));
}

// The boxes overlap, and follow no order of the ranks. The last rank has none.
TEST(ManyRanks, FindEveryBoxThatHoldsAPoint) {
  struct Record {
    mesh::Vector position;
  };
  const auto records_of = [](int rank) {
    std::mt19937 random(rank);
    std::uniform_real_distribution<double> any;
    std::vector<Record> records(20);
    for (Record& record : records) record.position = {any(random), any(random), any(random)};
    return records;
  };
  const Communicator world = Communicator::world();
  const std::vector<Record> own = records_of(world.rank());
  mesh::Bounds box;
  for (int k = 0; k < 3 && world.rank() < world.size() - 1; ++k) box.include(own[k].position);
  std::multiset<mesh::Vector> expected;
  for (int rank = 0; rank < world.size(); ++rank) {
    for (const Record& record : records_of(rank)) {
      if (box.holds(record.position)) expected.insert(record.position);
    }
  }
  std::multiset<mesh::Vector> found;
  for (const Record& record : deliver_by_position(world, box, own, &Record::position)) found.insert(record.position);
  EXPECT_EQ(found, expected);
}

// With 2 x 1 lines, most ranks have none left to merge. 11 ranks form no groups.
TEST(ManyRanks, SolveLinesThatSpanThemAll) {
  using namespace poisson::test;  // NOLINT(google-build-using-namespace)
  const Communicator world = Communicator::world();
  for (const Communicator& comm : {world, world.split(world.rank() == 0 ? 0 : 1)}) {
    for (const auto& [boundaries, across] : {std::pair{"NN,PP,PP", 7}, {"PP,NN,DN", 1}, {"NN,NN,ND", 7}}) {
      const Oracle oracle(tanh_problem({2, across, 29}, {0, 0, 2}, boundaries));
      poisson::Settings settings;
      settings.plan = poisson::parse_plan("ranks=1x0 z=thomas lines=distributed");
      poisson::Solver solver(comm, oracle.problem, settings);
      const Whole f = oracle.apply(oracle.noise(1));
      EXPECT_LT(oracle.backward_error(solve_once(comm, oracle, solver, f), f), 4e-15) << boundaries;
    }
  }
}

/// The second difference on a chain with a fixed value at both ends, with its rows numbered from `offset`.
sparse::Matrix chain_matrix(const Communicator& comm, int rows, GlobalIndex offset) {
  std::vector<int> addresses(rows);
  std::iota(addresses.begin(), addresses.end(), 0);
  const std::vector<double> diagonal(rows, 2);
  const std::vector<double> upper(rows, -1);
  sparse::Matrix matrix =
      sparse::from_ldu(comm, rows, {diagonal.data(), rows - 1, addresses.data(), addresses.data() + 1, upper.data()});
  const GlobalIndex first = matrix.first_row += offset;
  matrix.global_rows += offset;
  // Each rank gives both entries of the coupling to the rank before.
  std::vector<sparse::detail::Entry> entries;
  if (comm.rank() > 0) entries = {{first, first - 1, -1}, {first - 1, first, -1}};
  sparse::detail::connect(matrix, sparse::detail::send_to_owners(matrix, entries));
  return matrix;
}

TEST(ManyRanks, TakeTurnsToHoldGatheredLevels) {
  const Communicator world = Communicator::world().split(Communicator::world().rank() / 8);
  const sparse::Matrix matrix = chain_matrix(world, 3, 0);
  const sparse::detail::Ghosts ghosts(matrix);
  const sparse::detail::Operator level{sparse::detail::LduRows(matrix, ghosts, 1, nullptr).whole(), ghosts};
  int held = 0;
  for (int stride = 2; stride <= world.size(); stride *= 2) {
    const int rows = make_gathering(level, stride).columns.own();
    EXPECT_TRUE(rows == 0 || rows == 3 * stride);
    held += rows > 0 ? 1 : 0;
  }
  EXPECT_EQ(held, world.rank() == 0 ? 0 : 1);
}

// Each row is tied to the same row of every other rank, and most strongly to that of one. Solving each rank's rows
// with the others' held would then swing to and fro.
TEST(ManyRanks, ConvergeWithStepsThatKeepTheirGhosts) {
  const Communicator world = Communicator::world();
  if (world.size() == 1) GTEST_SKIP() << "this needs several ranks";
  constexpr int rows = 1500;
  std::vector<GlobalIndex> is;
  std::vector<GlobalIndex> js;
  std::vector<double> values;
  const auto put = [&](GlobalIndex i, GlobalIndex j, double value) {
    is.push_back(i);
    js.push_back(j);
    values.push_back(value);
  };
  for (int row = 0; row < rows; ++row) {
    const GlobalIndex i = world.rank() * rows + row;
    put(i, i, 0.5);
    for (int other = 0; other < world.size(); ++other) {
      const double tie = other == (world.rank() ^ 1) ? 1 : 0.001;
      put(i, i, tie);
      put(i, other * rows + row, -tie);
    }
  }
  const sparse::Matrix matrix = sparse::from_coo(
      world, rows,
      sparse::CooArrays<GlobalIndex>{static_cast<std::int64_t>(values.size()), is.data(), js.data(), values.data()});
  const auto error_after_cycles = [&](bool local_steps) {
    sparse::Amg amg(matrix, {false, 25, false, local_steps});
    std::mt19937 random(world.rank());
    std::vector<double> error(rows);
    for (double& value : error) value = std::uniform_real_distribution<double>(-1, 1)(random);
    std::vector<double> residual(rows);
    const auto correction = allocate<double>("correction", rows);
    for (int cycle = 0; cycle < 6; ++cycle) {
      multiply(matrix, error.data(), residual.data());
      amg.apply(to_device("residual", residual).data(), 1, correction.data());
      const std::vector<double> change = to_host(correction);
      for (int row = 0; row < rows; ++row) error[row] -= change[row];
    }
    return std::sqrt(world.sum(std::inner_product(error.begin(), error.end(), error.begin(), 0.0)) /
                     matrix.global_rows);
  };
  const double local = error_after_cycles(true);
  EXPECT_LT(local, 1e-5);
  EXPECT_NE(local, error_after_cycles(false));
}

// All rows move to one rank, by two stages from 9 ranks on.
TEST(ManyRanks, GatherASmallAmgLevel) {
  const Communicator world = Communicator::world();
  const auto solve = [](const Communicator& comm, int rows) {
    sparse::Settings settings;
    settings.preconditioner = sparse::Preconditioner::amg;
    sparse::Solver solver(settings);
    solver.set_matrix(chain_matrix(comm, rows, 0));
    const std::vector<double> b(rows, 1);
    std::vector<double> x(rows);
    const sparse::Report report = solver.solve(b.data(), x.data());
    EXPECT_EQ(report.preconditioner, sparse::Preconditioner::amg);
    return report;
  };
  const sparse::Report spread = solve(world, 60);
  const sparse::Report whole = solve(Communicator::self(), 60 * world.size());
  EXPECT_EQ(spread.levels, whole.levels);
  EXPECT_NEAR(spread.iterations, whole.iterations, 1);
}

TEST(Past32Bits, RowsAreAssembledAndMultiplied) {
  const Communicator world = Communicator::world();
  constexpr int rows = 4;
  const sparse::Matrix matrix = chain_matrix(world, rows, far - rows - 1);
  EXPECT_TRUE(matrix.symmetric);
  std::array<double, rows> x{};
  std::array<double, rows> y{};
  for (int row = 0; row < rows; ++row) x[row] = std::pow(rows * world.rank() + row + 1, 2);
  sparse::multiply(matrix, x.data(), y.data());
  if (world.rank() == world.size() - 1) y.back() -= std::pow(rows * world.size() + 1, 2);
  EXPECT_THAT(y, testing::Each(-2));
}

// The partitioner and the readers find the holders of vertices, rows and elements in these two ways.
TEST(Past32Bits, HoldersAreFound) {
  const Communicator world = Communicator::world();
  const auto count_of = [](int rank) { return rank == 1 ? 0 : std::numeric_limits<int>::max() - rank; };
  std::vector<GlobalIndex> ends;
  for (GlobalIndex rank = 0, end = 0; rank < world.size(); ++rank) ends.push_back(end += count_of(rank));
  const RowSpan own = RowSpan::in_turn(world, count_of(world.rank()));
  const RowOwners owners(world, own, ends.size(), [&](std::size_t rank) { return ends[rank] - 1; });
  const mesh::Slices slices{far * world.size() + 1, world.size()};
  for (int rank = 0; rank < world.size(); ++rank) {
    EXPECT_EQ(slices.holder(far * (rank + 1)), rank);
    if (count_of(rank) == 0) continue;
    EXPECT_EQ(owners.of(ends[rank] - 1).rank, rank);
    EXPECT_EQ(owners.of(ends[rank] - 1).first_row, ends[rank] - count_of(rank));
  }
}

TEST(Past32Bits, WeightsArePartitionedAndNoNeighbourWrapsRound) {
  const Communicator world = Communicator::world();
  constexpr int each = 8;
  const GlobalIndex total = each * world.size();
  partition::Graph ring;
  for (GlobalIndex v = each * world.rank(); v < each * (world.rank() + 1); ++v) {
    ring.neighbours.insert(ring.neighbours.end(), {(v + 1) % total, (v + total - 1) % total});
    ring.offsets.push_back(ring.offsets.back() + 2);
  }
  ring.vertex_weights.assign(each, 1 << 30);
  ring.edge_weights.assign(2 * each, 1 << 30);
  const partition::Quality quality = measure(world, ring, partition_graph(world, ring, {4}), 4);
  EXPECT_EQ(quality.cut, far);
  EXPECT_EQ(quality.imbalance, 0);
  if (world.rank() == 0) ring.neighbours[0] += far;
  EXPECT_THAT([&] { partition_graph(world, ring, {4}); }, ThrowsMessage<InputError>(HasSubstr("lists 4294967297")));
}

// A row of squares, one to a rank, whose nodes' numbers differ only past 32 bits.
TEST(Past32Bits, NodesAreGatheredAndScattered) {
  const Communicator world = Communicator::world();
  const sem::Layout layout{2, 2, kernels::whole_blocks(1)};
  std::vector<GlobalIndex> numbers(4);
  std::vector<double> field(layout.points());
  for (int node = 0; node < 4; ++node) {
    numbers[node] = far * (2 * (world.rank() + node % 2) + node / 2);
    field[layout.index(0, node)] = world.rank() + 1;
  }
  field = sem::GatherScatter(world, layout, numbers, 1).sums(field);
  for (int node = 0; node < 4; ++node) {
    const int column = world.rank() + node % 2;
    EXPECT_EQ(field[layout.index(0, node)], column < world.size() ? 2 * column + 1 : column);
  }
}

// The files are nearly all holes, which take no room on the disk.
using Past32BitsInFiles = output::FolderTest;

TEST_F(Past32BitsInFiles, LinesAreWrittenAndRead) {
  const std::filesystem::path name = path / std::to_string(world.rank());
  File file(name, File::Mode::create);
  file.seek(far - 4);
  file.write("end\nfirst\nsecond\n");
  file.close();
  EXPECT_EQ(file_bytes(name), far + 13);
  LineReader reader(name, far + 1, far + 13);
  std::string_view line;
  ASSERT_TRUE(reader.next(line));
  EXPECT_EQ(line, "second");
}

TEST_F(Past32BitsInFiles, TheLastElementOfARe2IsRead) {
  constexpr GlobalIndex elements = far / 2 + 5;
  constexpr std::array<double, 9> square{0, 0, 3, 3, 0, 0, 0, 7, 7};
  // No curves, and one wall.
  constexpr std::array<double, 9> records{0, 1, elements, 2};
  constexpr float byte_order = 6.54321F;
  const std::filesystem::path name = path / std::to_string(world.rank());
  File file(name, File::Mode::create);
  std::string header = "#v004 " + std::to_string(elements) + " 2 " + std::to_string(elements) + " 1";
  header.resize(80, ' ');
  file.write(header);
  file.write(&byte_order, sizeof byte_order);
  file.seek(file.offset() + (elements - 1) * GlobalIndex{sizeof square});
  file.write(square.data(), sizeof square);
  file.write(records.data(), sizeof records);
  file.write("W       ");
  file.close();

  mesh::Re2File re2(name);
  std::vector<mesh::Element> last{{elements - 1}};
  re2.read_corners(last);
  EXPECT_EQ(last[0].corners[3], (mesh::Vector{3, 7, 0}));
  EXPECT_EQ(re2.read_boundaries(Communicator::self(), 0).at(0).element, elements - 1);
}

}  // namespace
}  // namespace plenum
