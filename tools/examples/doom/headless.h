/* In place of SDL's headers, and of what configure would find out. */
#define PACKAGE_NAME "Doom"
#define PACKAGE_STRING PACKAGE_NAME
#define PROGRAM_PREFIX ""
#define HAVE_DECL_STRCASECMP 1
#define HAVE_DECL_STRNCASECMP 1
#define SDL_BIG_ENDIAN 1
#define SDL_Event void
#define SDL_SwapLE16(x) (x)
#define SDL_SwapLE32(x) (x)
#define SDL_GetPrefPath(...) "/dev/null/" /* no settings are read or kept */
#define SDL_ShowSimpleMessageBox(...)
#define SDL_free(...)
#define SDL_Quit()
