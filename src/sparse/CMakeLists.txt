plenum_add_module(sparse
  SOURCES
    assembly.cpp
    detail/assembly_general.cpp
    detail/assembly_ranks.cpp
    detail/assembly_sorted.cpp
    detail/halo.cpp
    detail/ldu_operator.cpp
    settings.cpp
  PUBLIC Plenum::core Plenum::krylov)
