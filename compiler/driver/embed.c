#include "driver/embed.h"

/* Strings in Base64 follow, and a closing parenthesis. Then a line marker says where we are. */
static const char DIRECTIVE[] = "#embed \".\" __gnu__::__base64__(";

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Returns where the directive ends. */
static const char *put_numbers(Text *out, const char *at)
{
    const char *separator = "";
    unsigned bits = 0;
    int count = 0;

    for (; *at && *at != ')'; at++) {
        const char *digit = strchr(DIGITS, *at);
        if (!digit)
            continue;
        bits = bits << 6 | (unsigned)(digit - DIGITS);
        count += 6;
        if (count >= 8) {
            count -= 8;
            putf(out, "%s%u", separator, bits >> count & 0xff);
            separator = ",";
        }
    }
    return *at ? at + 1 : at;
}

Text expand_embeds(Text text)
{
    const char *rest = string_of(&text), *found = strstr(rest, DIRECTIVE);
    Text out = {0};

    if (!found)
        return text;
    for (; found; found = strstr(rest, DIRECTIVE)) {
        put_bytes(&out, rest, (size_t)(found - rest));
        rest = put_numbers(&out, found + strlen(DIRECTIVE));
    }
    put(&out, rest);
    return out;
}
