plenum_add_module(cartesian
  SOURCES block.cpp boundaries.cpp checkpoint.cpp diffusion.cpp formulas.cpp ghosts.cpp grid.cpp initial.cpp
          line_solver.cpp measures.cpp momentum.cpp outflow.cpp sampler.cpp scalar.cpp solver.cpp source.cpp
          stencil.cpp step_control.cpp stepper.cpp
  PUBLIC Plenum::physics Plenum::poisson Plenum::mesh Plenum::kernels)
