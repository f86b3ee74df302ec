/* libclang and our passes recurse as deeply as the user's code nests. */
#ifndef BASE_STACK_H
#define BASE_STACK_H

/* Calls `function` with a gigabyte of stack, or with the usual one if there is no room for that. */
void call_with_deep_stack(void *function(void *), void *argument);

#endif
