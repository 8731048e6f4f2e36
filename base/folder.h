/* Folders that ketch made for itself. */
#pragma once

/* Removes a folder and all in it, as far as it can. Follows no link. */
void folder_remove(const char *path);
