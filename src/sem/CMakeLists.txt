plenum_add_module(sem
  SOURCES advection.cpp coarse_solver.cpp constraints.cpp elliptic_solver.cpp flow_boundaries.cpp flow_solver.cpp
          flow_stepper.cpp gather_scatter.cpp gather_scatter_setup.cpp measures.cpp multigrid.cpp open_boundary.cpp
          schwarz.cpp space.cpp time_scheme.cpp
  PUBLIC Plenum::physics Plenum::kernels Plenum::krylov Plenum::mesh Plenum::sparse)
target_sources(plenum_sem PRIVATE element_points.cpp element_shapes.cpp flow_sampler.cpp level_cut.cpp point_sampler.cpp
  point_search.cpp surface_sites.cpp volume_sites.cpp)
