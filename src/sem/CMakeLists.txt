plenum_add_module(sem
  SOURCES advection.cpp body_force.cpp coarse_solver.cpp constraints.cpp element_order.cpp element_points.cpp
          element_shapes.cpp elliptic_solver.cpp field_rows.cpp flow_archive.cpp flow_boundaries.cpp
          flow_drive.cpp flow_memory.cpp
          flow_sampler.cpp flow_solver.cpp flow_stepper.cpp gather_scatter.cpp gather_scatter_setup.cpp level_cut.cpp
          low_order_matrix.cpp material_field.cpp measures.cpp multigrid.cpp multigrid_plan.cpp node_rows.cpp
          open_boundary.cpp pace.cpp patches.cpp perturbation.cpp point_sampler.cpp point_search.cpp recycling.cpp
          relaxation.cpp scalar_boundaries.cpp scalar_equation.cpp scalar_set.cpp schwarz.cpp space.cpp
          steady_scalar.cpp surface_sites.cpp time_scheme.cpp turned_end.cpp upwind_matrix.cpp viscosity.cpp
          volume_sites.cpp
  PUBLIC Plenum::physics Plenum::kernels Plenum::krylov Plenum::mesh Plenum::sparse)
