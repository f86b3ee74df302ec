/* Finds the comment that documents a function, in the file as the user wrote it. */
#include "front/annotation.h"

/* Drops the indentation and the `leader` of each line, and blank lines at either end. */
static const char *clean_comment(const char *body, const char *leader)
{
    Text text = {0};

    while (*body) {
        const char *end = body + strcspn(body, "\r\n"),
                   *next = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
        body += strspn(body, " \t");
        if (starts_with(body, leader))
            body += strlen(leader) + (body[strlen(leader)] == ' ');
        while (end > body && strchr(" \t", end[-1]))
            end--;
        if (end > body || text.length > 0)
            putf(&text, "%.*s\n", (int)(end - body), body);
        body = next;
    }
    while (text.length > 0 && text.chars[text.length - 1] == '\n')
        text.chars[--text.length] = '\0';
    return as_utf8(string_of(&text));
}

static int start_of_line(const char *text, int at)
{
    while (at > 0 && !strchr("\r\n", text[at - 1]))
        at--;
    return at;
}

static int before_blanks(const char *text, int at)
{
    while (at > 0 && strchr(" \t\r\n", text[at - 1]))
        at--;
    return at;
}

const char *doc_comment_before(Loc loc)
{
    int end;
    const char *text = original_text(loc, &end);

    if (!text)
        return NULL;
    end = before_blanks(text, end);
    if (end >= 5 && starts_with(text + end - 2, "*/")) {
        int open = -1;
        for (int at = end - 5; at >= 0 && !starts_with(text + at, "*/"); at--)
            if (starts_with(text + at, "/**") || starts_with(text + at, "/*!"))
                open = at + 3;
        return open < 0 ? NULL
                        : clean_comment(substring(text + open, (size_t)(end - 2 - open)), "*");
    }

    int first = end;
    while (first > 0) {
        int line = start_of_line(text, before_blanks(text, first));
        if (!starts_with(text + line + strspn(text + line, " \t"), "///"))
            break;
        first = line;
    }
    return first == end ? NULL
                        : clean_comment(substring(text + first, (size_t)(end - first)), "///");
}
