// The AOT image kind, as an inspection sees it.
#ifndef ROOTS_AOT_IMAGE_H
#define ROOTS_AOT_IMAGE_H

#include "roots/root_set.h"

// The objects of an image that have slots, or NULL if `source` is not an image.
const vector *image_holders(root_source *source);

#endif
