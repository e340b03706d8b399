#include <gtest/gtest.h>

#include <cstdio>
#include <plenum/core/errors.hpp>
#include <plenum/core/runtime.hpp>

int main(int argc, char** argv) {
  try {
    const plenum::Runtime runtime;
    testing::InitGoogleTest(&argc, argv);
    const plenum::Communicator world = plenum::Communicator::world();
    if (world.rank() > 0) GTEST_FLAG_SET(brief, true);
    return world.max(RUN_ALL_TESTS());
  } catch (const plenum::InputError& error) {
    std::fprintf(stderr, "No test was run: %s\n", error.what());
    return 2;
  }
}
