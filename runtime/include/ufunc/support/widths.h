/* The widths that generated code and the compiler that writes it must agree on. */
#ifndef UFUNC_SUPPORT_WIDTHS_H
#define UFUNC_SUPPORT_WIDTHS_H

enum {
    UF_LANES = 32,      /* elements in a block */
    UF_FEW_LANES = 8,   /* in the short arrays of compaction.h */
    UF_MEMO_SLOTS = 32, /* invariants that memo.h can remember */
};

#endif
