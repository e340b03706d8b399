/* The C99 interface to Plenum's partitioner; see docs/partitioning.md.
 *
 * Calls are collective, and every rank gets the same code from plenum_codes.h. The first starts MPI and Kokkos, unless
 * the program has. Call from one thread at a time. */
#ifndef PLENUM_PARTITION_H
#define PLENUM_PARTITION_H

#include <plenum_codes.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from plenum_partition_default_settings(). Every rank must give the same parts, imbalance and refine. */
typedef struct plenum_partition_settings {
  int parts;
  /* How far a part may exceed the mean weight: 0.03 is 3%. With 0, parts differ by one vertex at most. */
  double imbalance;
  /* 0 for pure spectral bisection. */
  int refine;
  /* Null for all ranks, or else where MPI_Comm_c2f(comm) is stored. */
  const int* communicator;
} plenum_partition_settings;

/* One rank's vertices, which are numbered rank after rank. Each edge is listed at both of its ends. */
typedef struct plenum_partition_graph {
  /* The number of the first vertex, of the first offset and of the first part: 0, or 1 as in Fortran. */
  int base;
  int32_t vertices;
  /* One for each vertex, and one for the end of the last one's neighbours. May be null without vertices. */
  const int64_t* offsets;
  const int64_t* neighbours;
  /* One for each neighbour, or null if all are 1. */
  const int32_t* edge_weights;
  /* 1 or 2, of which each is balanced on its own. 0 stands for 1. */
  int weights_per_vertex;
  /* A vertex's weights lie together. Null if all are 1. */
  const int32_t* vertex_weights;
} plenum_partition_graph;

typedef struct plenum_partition_quality {
  int64_t cut;
  double imbalance;
  int disconnected_parts;
} plenum_partition_quality;

plenum_partition_settings plenum_partition_default_settings(int parts);

/* Sets the part of each of this rank's vertices. `quality` may be null, here and below. */
int plenum_partition(const plenum_partition_graph* graph, const plenum_partition_settings* settings, int32_t* part_of,
                     plenum_partition_quality* quality);

/* Does what the command `plenum partition` does: a mesh or a METIS graph in, part numbers or a .ma2 map out. */
int plenum_partition_file(const char* input, const char* output, const plenum_partition_settings* settings,
                          plenum_partition_quality* quality);

/* This rank's number, and how many there are in all. */
int plenum_partition_ranks(int* rank, int* ranks);

/* These two are the same as the sparse solver's. Stops whichever of MPI and Kokkos Plenum started, for good. */
int plenum_partition_finalize(void);
/* Why this thread's last failed call failed; never null. */
const char* plenum_partition_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
