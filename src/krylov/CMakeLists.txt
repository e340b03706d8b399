plenum_add_module(krylov PUBLIC Plenum::core)
