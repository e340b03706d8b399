/* What the functions of Plenum's C interfaces return. */
#ifndef PLENUM_CODES_H
#define PLENUM_CODES_H

enum {
  PLENUM_SUCCESS = 0,
  /* Also when a result could not be written. */
  PLENUM_NOT_CONVERGED = 1,
  PLENUM_BAD_INPUT = 2,
  /* These two may reach only one rank, while the others wait for it. */
  PLENUM_OUT_OF_MEMORY = 3,
  PLENUM_INTERNAL_ERROR = 4
};

#endif
