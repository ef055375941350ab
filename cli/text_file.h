#ifndef CLI_TEXT_FILE_H
#define CLI_TEXT_FILE_H

/* The text of a small file that a person wrote, without a byte order mark, for the caller to free.
 * Otherwise NULL, after a complaint. */
char *read_text_file(const char *path);

#endif
