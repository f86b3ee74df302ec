/* C23's #embed, which gcc leaves partly undone in preprocessed text. */
#ifndef DRIVER_EMBED_H
#define DRIVER_EMBED_H

#include "base/text.h"

/* `text` with the bytes of each such directive as a list of numbers. */
Text expand_embeds(Text text);

#endif
