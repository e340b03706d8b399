plenum_add_test(cartesian SOURCES boundaries_test.cpp invariants_test.cpp sampler_test.cpp LINK Plenum::cartesian
  RANKS 1 2 4)
plenum_add_test(cartesian_accuracy SOURCES accuracy_test.cpp LINK Plenum::cartesian LONG CartesianOrder.*)
