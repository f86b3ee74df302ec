/* One lock for the runtime's small tables. It is held briefly, and never across a fork. */
#ifndef UF_CORE_LOCK_H
#define UF_CORE_LOCK_H

void uf_lock(void);
void uf_unlock(void);

#endif
