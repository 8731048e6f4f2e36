/* Serves the front's requests with a browser that has been started. */
#pragma once

/* Takes the DevTools pipes, and locks the process down before it reads from them. */
_Noreturn void driver_run(int commands, int replies);
