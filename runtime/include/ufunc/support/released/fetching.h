/* A hint that lanes across the loop shape used to give, before they could pause. */
#ifndef UFUNC_SUPPORT_RELEASED_FETCHING_H
#define UFUNC_SUPPORT_RELEASED_FETCHING_H

#define uf_fetch_ahead(is_far, at, spacing, size) ((void)(is_far))

#endif
