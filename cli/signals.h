/* Ending on a signal. */
#pragma once

/* From now on, a signal that ends the process first ends its children and removes its temporary files. Call it before
 * starting threads, and not before an exec, which would leave the signals blocked. */
void cli_watch_signals(void);
/* Printed if a signal ends the process; NULL for nothing. */
void cli_note_on_signal(const char *note);
