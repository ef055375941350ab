/* Ending the program without leaving a temporary file behind, whichever thread is told to. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

/* Afterwards a closed pipe or a limit on file size fails the write, and does not end the program.
 * An interruption still does, by its own signal. */
void handle_signals(void);

/* Between these two, the program's end waits. Only one thread at a time may be there, and it must
 * not allocate. */
void defer_ending(void);
void allow_ending(void);

/* Whether an interruption is waiting, so that a long write had better give up. */
bool is_ending_due(void);

/* exit(), for any thread. */
_Noreturn void end_program(int code);

#endif
