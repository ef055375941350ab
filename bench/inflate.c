/* Usage: proflint_bench_inflate FILE...
 *
 * Reads gzip files and inflates them with libdeflate, all into one buffer, and does nothing else.
 */
#include <libdeflate.h>
#include <stdlib.h>

#include "measure.h"

enum {
    ROOM = 256 << 20, /* only the pages that are written cost anything */
};

int main(int argc, char **argv)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    char *plain = malloc(ROOM);
    require(inflater && plain, argv[0], "out of memory");
    for (int i = 1; i < argc; i++) {
        contents file = read_file(argv[i]);
        size_t size;
        require(libdeflate_gzip_decompress(inflater, file.data, file.size, plain, ROOM, &size) ==
                    LIBDEFLATE_SUCCESS,
                argv[i], "it does not inflate");
        free(file.data);
    }
    free(plain);
    libdeflate_free_decompressor(inflater);
    return EXIT_SUCCESS;
}
