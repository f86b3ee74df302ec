/* Finds and parses annotations in preprocessed text. */
#ifndef FRONT_ANNOTATION_H
#define FRONT_ANNOTATION_H

#include "base/diag.h"
#include "tree/program.h"

Annotations find_annotations(const Source *source, Diag *diag);

/* The doc comment that ends just before the line of `loc`, without its markers; NULL if none. */
const char *doc_comment_before(Loc loc);

#endif
