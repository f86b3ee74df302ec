#include "tree/helper.h"

#include "tree/node.h"

/* How a helper that exists for several types is named for one. */
typedef enum Suffix {
    NO_SUFFIX,
    PRECISION,   /* "f" if its first argument is made of floats */
    RESULT_TYPE, /* like "_uint32" */
    FIRST_TYPE,  /* the same, for its first argument */
    THIRD_TYPE,
} Suffix;

static const struct {
    const char *name;
    Suffix suffix;
    bool has_effects;
} helpers[] = {
    [HELP_CADD] = {"uf_cadd", PRECISION, false},
    [HELP_CSUB] = {"uf_csub", PRECISION, false},
    [HELP_CMUL] = {"uf_cmul", PRECISION, false},
    [HELP_CDIV] = {"uf_cdiv", PRECISION, false},
    [HELP_CADD_REAL] = {"uf_cadd_real", PRECISION, false},
    [HELP_CSUB_REAL] = {"uf_csub_real", PRECISION, false},
    [HELP_CMUL_REAL] = {"uf_cmul_real", PRECISION, false},
    [HELP_CDIV_REAL] = {"uf_cdiv_real", PRECISION, false},
    [HELP_CNEG] = {"uf_cneg", PRECISION, false},
    [HELP_CONJ] = {"uf_conj", PRECISION, false},
    [HELP_CEQUAL] = {"uf_cequal", PRECISION, false},
    [HELP_CNONZERO] = {"uf_cnonzero", PRECISION, false},
    [HELP_CWIDEN] = {"uf_cwiden", NO_SUFFIX, false},
    [HELP_CNARROW] = {"uf_cnarrow", NO_SUFFIX, false},
    [HELP_CPRODUCT] = {"uf_cproduct", PRECISION, false},
    [HELP_CQUOTIENT] = {"uf_cquotient", PRECISION, false},
    [HELP_CMUL_RARELY] = {"uf_cmul_rarely", PRECISION, false},
    [HELP_CDIV_RARELY] = {"uf_cdiv_rarely", PRECISION, false},
    [HELP_DIV] = {"uf_div", RESULT_TYPE, false},
    [HELP_MOD] = {"uf_mod", RESULT_TYPE, false},
    [HELP_DIV_BY] = {"uf_div_by", FIRST_TYPE, false},
    [HELP_MOD_BY] = {"uf_mod_by", FIRST_TYPE, false},
    [HELP_DIVIDE_LANES] = {"uf_divide", THIRD_TYPE, true},
    [HELP_DIV_OF] = {"uf_div_of", FIRST_TYPE, false},
    [HELP_MOD_OF] = {"uf_mod_of", FIRST_TYPE, false},
    [HELP_ANY] = {"uf_any", NO_SUFFIX, false},
    [HELP_SELECT] = {"uf_select", NO_SUFFIX, false},
    [HELP_SELECT_BITS] = {"uf_select_bits", NO_SUFFIX, false},
    [HELP_RECALL] = {"uf_recall", NO_SUFFIX, true},
    [HELP_REMEMBER] = {"uf_remember", NO_SUFFIX, true},
    [HELP_ANY_OF_FEW] = {"uf_any_of_few", NO_SUFFIX, false},
    [HELP_FEW_ARE_LEFT] = {"uf_few_are_left", NO_SUFFIX, false},
    [HELP_FIND_STRAGGLERS] = {"uf_find_stragglers", NO_SUFFIX, true},
    [HELP_MOVE_OUT] = {"uf_move_out", NO_SUFFIX, true},
    [HELP_MOVE_BACK] = {"uf_move_back", NO_SUFFIX, true},
    [HELP_BARRIER] = {"uf_barrier", NO_SUFFIX, true},
    [HELP_TEAM_RANK] = {"uf_team_rank", NO_SUFFIX, false},
    [HELP_TEAM_SHARE] = {"uf_team_share", NO_SUFFIX, false},
    [HELP_TEAM_LANES] = {"uf_team_lanes", NO_SUFFIX, false},
    [HELP_TEAM_WARPS] = {"uf_team_warps", NO_SUFFIX, false},
    [HELP_TEAM_SWAP] = {"uf_team_swap", NO_SUFFIX, true},
    [HELP_TEAM_AGREE] = {"uf_team_agree", NO_SUFFIX, true},
    [HELP_TEAM_REGROUP] = {"uf_team_regroup", NO_SUFFIX, true},
    [HELP_TEAM_BROADCAST] = {"uf_team_broadcast", NO_SUFFIX, true},
    [HELP_TAKE] = {"uf_take", NO_SUFFIX, true},
    [HELP_LOCAL_LENGTH] = {"uf_local_length", NO_SUFFIX, false},
    [HELP_REACHED_LENGTH] = {"uf_reached_length", NO_SUFFIX, false},
    [HELP_REDUCED] = {"uf_reduced", NO_SUFFIX, false},
    [HELP_SHORT_LENGTH] = {"uf_short_length", NO_SUFFIX, false},
    [HELP_ONLY_SHORT] = {"uf_only_short", NO_SUFFIX, false},
    [HELP_PINNED] = {"uf_pinned", NO_SUFFIX, true},
    [HELP_LINK_TABLES] = {"uf_link_tables", NO_SUFFIX, true},
};

static const char *for_integer(const char *name, const Type *type)
{
    return format("%s_%sint%d", name, type->is_unsigned ? "u" : "", 8 * (int)type->size);
}

const char *helper_name(const Node *call)
{
    const char *name = helpers[call->helper].name;

    switch (helpers[call->helper].suffix) {
    case PRECISION:
        return format("%s%s", name, math_suffix(ARGUMENT(call, 0)->type));
    case RESULT_TYPE:
        return for_integer(name, call->type);
    case FIRST_TYPE:
        return for_integer(name, ARGUMENT(call, 0)->type);
    case THIRD_TYPE:
        return for_integer(name, ARGUMENT(call, 2)->type);
    default:
        return name;
    }
}

bool helper_has_effects(Helper helper)
{
    return helpers[helper].has_effects;
}

Helper complex_helper(Op op, bool is_right_real)
{
    switch (op) {
    case OP_ADD:
        return is_right_real ? HELP_CADD_REAL : HELP_CADD;
    case OP_SUBTRACT:
        return is_right_real ? HELP_CSUB_REAL : HELP_CSUB;
    case OP_MULTIPLY:
        return is_right_real ? HELP_CMUL_REAL : HELP_CMUL;
    default:
        return is_right_real ? HELP_CDIV_REAL : HELP_CDIV;
    }
}

Op complex_op(const Node *node)
{
    static const Op ops[] = {OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE};

    for (int i = 0; i < COUNT_OF(ops); i++)
        if (node->helper == complex_helper(ops[i], false) ||
            node->helper == complex_helper(ops[i], true))
            return ops[i];
    return OP_NONE;
}

bool is_complex_product(const Node *node)
{
    return node->helper == HELP_CMUL || node->helper == HELP_CDIV;
}

bool is_complex_conversion(const Node *node)
{
    return node->helper == HELP_CWIDEN || node->helper == HELP_CNARROW;
}

bool is_conjugate(const Node *node)
{
    return node->helper == HELP_CONJ || calls_library(node, "conj");
}

bool is_polar(const Node *node)
{
    return calls_library(node, "cabs carg");
}

bool is_integer_division(const Node *node)
{
    return node->helper == HELP_DIV || node->helper == HELP_MOD;
}

bool is_prepared_division(const Node *node)
{
    return node->helper == HELP_DIV_BY || node->helper == HELP_MOD_BY;
}
