plenum_add_module(sparse
  SOURCES
    detail/halo.cpp
    detail/ldu_operator.cpp
    settings.cpp
  PUBLIC Plenum::core Plenum::krylov)
