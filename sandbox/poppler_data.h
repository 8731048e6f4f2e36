/* The folder of poppler's character maps. The self-contained release brings its own. */
#pragma once

#ifndef POPPLER_DATA
#define POPPLER_DATA "/usr/share/poppler"
#endif
