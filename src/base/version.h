#ifndef GG_BASE_VERSION_H
#define GG_BASE_VERSION_H

#define GG_VERSION "0.1.0"

#endif
