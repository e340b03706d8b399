/* Cuts a ring, of which each rank holds 100 vertices, into 5 arcs. */
#include <plenum_partition.h>
#include <stdio.h>
#include <stdlib.h>

enum { vertices = 100, parts = 5 };

static void check(int code) {
  if (code == PLENUM_SUCCESS) return;
  fprintf(stderr, "%s\n", plenum_partition_last_error());
  exit(code);
}

int main(void) {
  int rank, ranks;
  check(plenum_partition_ranks(&rank, &ranks));

  const int64_t all = (int64_t)ranks * vertices;
  int64_t offsets[vertices + 1] = {0}, neighbours[2 * vertices];
  for (int v = 0; v < vertices; ++v) {
    const int64_t number = (int64_t)rank * vertices + v;
    neighbours[2 * v] = (number + all - 1) % all;
    neighbours[2 * v + 1] = (number + 1) % all;
    offsets[v + 1] = 2 * (v + 1);
  }

  const plenum_partition_graph graph = {.vertices = vertices, .offsets = offsets, .neighbours = neighbours};
  const plenum_partition_settings settings = plenum_partition_default_settings(parts);
  int32_t part_of[vertices];
  plenum_partition_quality quality;
  check(plenum_partition(&graph, &settings, part_of, &quality));
  check(plenum_partition_finalize());

  printf("rank %d: its first vertex is in part %d, and %d edges are cut\n", rank, part_of[0], (int)quality.cut);
  return quality.cut != parts || quality.imbalance != 0 || quality.disconnected_parts != 0;
}
