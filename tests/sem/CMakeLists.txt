plenum_add_test(flow SOURCES boundaries_test.cpp gather_scatter_test.cpp robustness_test.cpp LINK Plenum::sem RANKS 1 2 3
  LONG Boundaries.AVortex* Boundaries.AChannel* Invariance.Units* Invariance.Ranks* Cost.* Failures.ABlowUp*)
plenum_add_test(flow_accuracy SOURCES accuracy_test.cpp LINK Plenum::sem
  LONG ReferenceErrors.* SpatialOrder.*Exponential TimeOrder.* LaminarPipe.*)
plenum_add_test(point_sampler SOURCES point_sampler_test.cpp LINK Plenum::sem RANKS 1 3)
plenum_add_test(heat SOURCES models_test.cpp scalars_test.cpp LINK Plenum::sem RANKS 1 2
  LONG HeldFlow.Gives* Recycling.* VariableViscosity.* Scalars.AreOf* Les.EachModel* Perturbation.*)
