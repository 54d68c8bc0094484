/* The files of page/ as one HTML text, in two parts that each end with a NUL. bundle.py makes them
 * when retick is built. */
#ifndef VIEW_PAGE_SOURCE_H
#define VIEW_PAGE_SOURCE_H

extern const unsigned char page_before_data[];
extern const unsigned char page_after_data[];

#endif
