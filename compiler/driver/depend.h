/* Dependency files, for Make. */
#ifndef DRIVER_DEPEND_H
#define DRIVER_DEPEND_H

#include "driver/options.h"
#include "front/read.h"

const char *escape_for_make(const char *path);

/* The same for the left of a rule's colon. */
const char *escape_target(const char *path);

/* A rule that makes `outputs`, or the targets of -MT, depend on all that the sources included. */
const char *dependency_rule(const Options *options, Strings outputs, Sources sources);

#endif
