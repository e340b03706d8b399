#include <gtest/gtest.h>

#include <plenum/core/runtime.hpp>

int main(int argc, char** argv) {
  const plenum::Runtime runtime;
  testing::InitGoogleTest(&argc, argv);
  const plenum::Communicator world = plenum::Communicator::world();
  if (world.rank() > 0) GTEST_FLAG_SET(brief, true);
  return world.max(RUN_ALL_TESTS());
}
