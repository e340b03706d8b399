plenum_add_module(partition
  SOURCES files.cpp partition.cpp quality.cpp solve.cpp
          detail/balance.cpp detail/band.cpp detail/bisect.cpp detail/check.cpp detail/flow.cpp detail/lanczos.cpp detail/local_graph.cpp
          detail/matching.cpp detail/pairs.cpp detail/recursion.cpp detail/refine.cpp detail/repair.cpp
          detail/spread_bisect.cpp detail/spread_coarsen.cpp detail/spread_graph.cpp detail/spread_refine.cpp
          detail/strays.cpp detail/threads.cpp
  PUBLIC Plenum::core
  PRIVATE Plenum::sparse)
