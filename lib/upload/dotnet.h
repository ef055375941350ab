#ifndef PL_LIB_UPLOAD_DOTNET_H
#define PL_LIB_UPLOAD_DOTNET_H

#include "model/table.h"

/* Pyroscope's old .NET agent gives no function an id, and Pyroscope gives each that of the location
 * in the same position. This does the same to a pprof that has just been read. */
void pl_number_dotnet_functions(pl_dataset *data, pl_arena *scratch);

#endif
