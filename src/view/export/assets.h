/* The files of web/, which cmake/embed.cmake puts into the library. */
#ifndef BT_VIEW_EXPORT_ASSETS_H
#define BT_VIEW_EXPORT_ASSETS_H

extern const unsigned char bt_asset_figure_style[], bt_asset_pieces[];

/* Whole but for two gaps, {{title}} and then {{recording}}. */
extern const unsigned char bt_asset_page[];

#endif
