#ifndef GG_BASE_VERSION_H
#define GG_BASE_VERSION_H

#define GG_VERSION "0.2.0"
#define GG_GENERATOR "gridgen " GG_VERSION

/* Raise it when a release gives other results for the same input and options. A batch then redoes
 * what earlier releases computed. */
enum { GG_RULES_VERSION = 3 };

#endif
