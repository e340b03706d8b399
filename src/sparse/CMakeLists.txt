plenum_add_module(sparse
  SOURCES
    assembly.cpp
    detail/assembly_general.cpp
    detail/assembly_ranks.cpp
    detail/assembly_sorted.cpp
    detail/bicgstab_fast.cpp
    detail/direct.cpp
    detail/direct_band.cpp
    detail/halo.cpp
    detail/ldu_operator.cpp
    detail/triangular_factors.cpp
    detail/triangular_slices.cpp
    detail/triangular_sweeps.cpp
    settings.cpp
  PUBLIC Plenum::core Plenum::krylov)
