#ifndef PRODUCT_H
#define PRODUCT_H

/* Gives factor * (1 * 3 + 2 * 4), computed on the active device. */
double dot_product_on_device(double factor);

#endif
