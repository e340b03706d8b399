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
    detail/market_entries.cpp
    detail/market_header.cpp
    detail/market_line.cpp
    detail/text_file.cpp
    detail/triangular_factors.cpp
    detail/triangular_slices.cpp
    detail/triangular_sweeps.cpp
    matrix_market_read.cpp
    matrix_market_write.cpp
    settings.cpp
    solve_files.cpp
  PUBLIC Plenum::core Plenum::krylov)

add_subdirectory(bindings)
