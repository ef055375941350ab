#include "cli/moment.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

enum {
    NANOSECONDS = 1000000000,
    MOST_DIGITS = 11, /* of the seconds that can fit */
};

/* Takes `count` digits, and then one of `separators` unless that is empty. */
static bool take_field(const char **text, int count, const char *separators, int *value)
{
    for (*value = 0; count > 0; count--, ++*text) {
        if (!isdigit((unsigned char)**text))
            return false;
        *value = 10 * *value + (**text - '0');
    }
    return !*separators || (**text && strchr(separators, *(*text)++));
}

/* In nanoseconds; 0 if there is none. */
static int64_t take_fraction(const char **text)
{
    int64_t fraction = 0;
    if (**text != '.' || !isdigit((unsigned char)(*text)[1]))
        return 0;
    for (int64_t scale = NANOSECONDS / 10; isdigit((unsigned char)*++*text); scale /= 10)
        fraction += scale * (**text - '0');
    return fraction;
}

static bool take_date_and_time(const char **text, int64_t *seconds)
{
    struct tm fields = {0};
    if (!take_field(text, 4, "-", &fields.tm_year) || !take_field(text, 2, "-", &fields.tm_mon) ||
        !take_field(text, 2, "Tt ", &fields.tm_mday) ||
        !take_field(text, 2, ":", &fields.tm_hour) || !take_field(text, 2, ":", &fields.tm_min) ||
        !take_field(text, 2, "", &fields.tm_sec))
        return false;
    int second = fields.tm_sec; /* 60 is a leap second */
    fields.tm_sec = 0;
    fields.tm_year -= 1900;
    fields.tm_mon--;

    /* timegm() carries a field that is out of range into the next. */
    struct tm carried = fields;
    *seconds = (int64_t)timegm(&carried) + second;
    return second <= 60 && carried.tm_min == fields.tm_min && carried.tm_hour == fields.tm_hour &&
           carried.tm_mday == fields.tm_mday && carried.tm_mon == fields.tm_mon;
}

/* Turns local seconds into those of UTC. */
static bool take_zone(const char **text, int64_t *seconds)
{
    char sign = **text;
    if (!sign || !strchr("Zz+-", sign))
        return false;
    ++*text;
    int hours = 0;
    int minutes = 0;
    if ((sign == '+' || sign == '-') &&
        !(take_field(text, 2, ":", &hours) && take_field(text, 2, "", &minutes)))
        return false;
    *seconds += (int64_t)(sign == '+' ? -60 : 60) * (60 * hours + minutes);
    return hours < 24 && minutes < 60;
}

bool parse_moment(const char *text, int64_t *nanoseconds)
{
    if (strcmp(text, PRESENT_MOMENT) == 0) {
        struct timespec now = {0};
        clock_gettime(CLOCK_REALTIME, &now);
        *nanoseconds = (int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
        return true;
    }

    int64_t seconds = 0;
    size_t digits = strspn(text, "0123456789");
    bool is_date = text[digits] == '-';
    if (is_date ? !take_date_and_time(&text, &seconds) : digits == 0 || digits > MOST_DIGITS)
        return false;
    for (; !is_date && digits > 0; digits--)
        seconds = 10 * seconds + (*text++ - '0');
    int64_t fraction = take_fraction(&text);
    if ((is_date && !take_zone(&text, &seconds)) || *text || seconds <= 0 ||
        seconds >= INT64_MAX / NANOSECONDS)
        return false;
    *nanoseconds = seconds * NANOSECONDS + fraction;
    return true;
}
