plenum_add_module(poisson PUBLIC Plenum::core)
