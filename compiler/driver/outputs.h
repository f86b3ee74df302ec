/* The files that a run makes. They appear together, and only if it succeeds. */
#ifndef DRIVER_OUTPUTS_H
#define DRIVER_OUTPUTS_H

#include "base/diag.h"

/* Makes a private directory, and arranges for it and all drafts to go on a fatal signal. */
const char *open_scratch(Diag *diag);

/* Makes an empty draft beside `path` and returns its name; NULL if `path` cannot be written. */
const char *draft_for(const char *path, Diag *diag);

/* Does nothing for NULL. It also serves for a file in the private directory. */
bool write_draft(const char *draft, const char *text, Diag *diag);

/* Renames each draft to its path. */
bool publish_drafts(Diag *diag);

/* Removes the scratch directory and any drafts. */
void clean_up(void);

#endif
