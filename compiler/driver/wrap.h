/* --wrap: from a library's headers to a file of annotated prototypes. */
#ifndef DRIVER_WRAP_H
#define DRIVER_WRAP_H

#include "driver/build.h"

/* Writes the file, and prints its summary. */
bool wrap_library(Build *build);

/* What the files behind it share */

/* The targets that a function is tried with, in turn. */
typedef enum Reach { ALL_OF_THEM, HOST_ONLY, CPU_ONLY, LEFT_OUT } Reach;

/* Why a function lacks a target, or is left out. */
typedef struct Setback {
    const char *cause;  /* in words that other functions may share */
    const char *detail; /* in its own, with the cure */
} Setback;

typedef struct Candidate {
    Prototype prototype;
    bool is_macro; /* its name is one too, and so needs parentheses */
    bool is_generalized;
    Strings options;    /* of its annotation, but for `fields` and `targets` */
    const char *fields; /* that option, unless its structs are to be dtypes; may be NULL */
    bool fields_need_blocks;
    Reach reach;
    Setback setback;
} Candidate;

typedef LIST(Candidate *) Candidates;

/* wrap_guesses.c: fills in a candidate from a loop whose uses have been analysed. */
void guess_annotation(Candidate *candidate, const Loop *loop);

/* wrap_text.c */

/* A file that includes the `headers`, and annotates the candidates that are not left out. */
const char *wrapping_text(Strings headers, Candidates candidates);

/* How many have which targets, and how many were set back by each cause. */
const char *summary_of(Candidates candidates);

/* With a last line by which `is_unedited` can tell. */
const char *sealed(const char *text);
bool is_unedited(const char *text);

#endif
