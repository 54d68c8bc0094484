/* The files of page/ as HTML texts that end with a NUL: the static page in two parts, and the live
 * page. bundle.py makes them when retick is built. */
#ifndef VIEW_PAGE_SOURCE_H
#define VIEW_PAGE_SOURCE_H

extern const unsigned char page_before_data[];
extern const unsigned char page_after_data[];
extern const unsigned char live_page[];

#endif
