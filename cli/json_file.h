/* Reading a small JSON file that a person wrote. */
#ifndef CLI_JSON_FILE_H
#define CLI_JSON_FILE_H

#include <cjson/cJSON.h>

/* The tree, for cJSON_Delete(). Otherwise NULL, after a complaint that names the cause and its
 * line. Not for several threads at once. */
cJSON *read_json_file(const char *path);

#endif
