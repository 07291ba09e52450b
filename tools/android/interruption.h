/* Turns the signals that would end us into a flag, so that there is time to restore the device. */
#pragma once

void interruption_catch(void);
void interruption_release(void);

/* The last signal that has come, or 0. */
int interruption(void);

/* The same, and forgets it. */
int interruption_take(void);
