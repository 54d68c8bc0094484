# Run by ./build, in a folder that has Doom's source/. RETICK names a build folder of retick.
here := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(here) source/src source/src/doom
CFLAGS = -O2 -g
override CFLAGS += -fPIC -fvisibility=hidden -fms-extensions -w -MMD -I. -Isource/src -Isource/src/doom \
    -I$(here)../../../proto/include
SHELL = bash
left_out = i_% net_% d_dedicated.c z_native.c mus2mid.c midifile.c gusconf.c
objects = $(patsubst %.c,%.o,doom.c i_system.c i_glob.c \
    $(filter-out $(left_out),$(notdir $(wildcard source/src/*.c source/src/doom/*.c))))

doom.so: $(objects)
	nm -u $^ | awk '/ (I_|NET_|net_|mouse_|joywait)/ && !seen[$$2]++ { print "PROVIDE_HIDDEN(" $$2 " = nothing);" }' >stubs.ld
	$(CC) -shared -o $@ $^ stubs.ld -lm -Wl,-z,defs,--wrap=G_BuildTiccmd,--wrap=Z_Malloc
doom.o: fields.h
fields.h: rows.h
	$(CC) $(CFLAGS) -g -fno-eliminate-unused-debug-types -MT $@ -c -xc $< -o rows.o
	$(RETICK)/retick fields ./rows.o ticcmd_t world player_t object sector_t line >$@ \
	    --scale={fixed_t=1/65536,angle_t=6.283185307179586/4294967296} --role={id=key,position=position,angle=rotation,ends=vertices} \
	    --keys={forwardmove='Up=50 W=50 Down=-50 S=-50',sidemove='A=-40 D=40',angleturn='Left=1024 Right=-1024'} \
	    --keys={buttons='Space=1 E=2 1=4 2=12 3=20 4=28 5=36 6=44',{chatchar,consistancy,buttons2,inventory,lookfly,arti}=none}
.DELETE_ON_ERROR:
-include *.d
