plenum_add_module(mesh
  SOURCES build.cpp dual_graph.cpp summary.cpp
          detail/box.cpp detail/checks.cpp detail/connect.cpp detail/curves.cpp detail/faces.cpp detail/jacobian.cpp
          detail/partition.cpp detail/pipe.cpp detail/re2.cpp detail/re2_file.cpp detail/source.cpp detail/topology.cpp
  PUBLIC Plenum::core Plenum::expression Plenum::partition)
