/* The files of web/, which cmake/embed.cmake puts into the command. */
#ifndef BT_VIEW_EXPORT_ASSETS_H
#define BT_VIEW_EXPORT_ASSETS_H

extern const unsigned char ASSET_FIGURE_STYLE[], ASSET_PIECES[];

/* Whole but for two gaps, {{title}} and then {{recording}}. */
extern const unsigned char ASSET_PAGE[];

#endif
