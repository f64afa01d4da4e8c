/* Pore descriptors as lines of a summary. */
#ifndef GG_CLI_PORES_SUMMARY_H
#define GG_CLI_PORES_SUMMARY_H

#include "pores/pores.h"

void gg_print_pores(const gg_pores *pores);

#endif
