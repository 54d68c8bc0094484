# make         the module, pong.so
# make test    verifies traces/ against it; the first time, records a trace there
# make play    a front end that records what is played
# make pong-cpp.so    the same game in C++
# make pong-rust.so   the same game in Rust, and its front end target/release/play

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Werror

# These also turn off what would let the compiler change the arithmetic.
GAME_FLAGS = $(shell pkg-config --cflags --libs retick-game)
EMBED_FLAGS = $(shell pkg-config --cflags --libs retick)

pong.so: pong.c pong.h
	$(CC) -std=c17 $(WARNINGS) $(CFLAGS) -shared -fPIC -o $@ pong.c $(GAME_FLAGS)

pong-cpp.so: pong.cpp pong.h
	$(CXX) -std=c++17 $(WARNINGS) $(CXXFLAGS) -shared -fPIC -o $@ pong.cpp $(GAME_FLAGS)

play: play.c pong.c pong.h
	$(CC) -std=c17 $(WARNINGS) $(CFLAGS) -o $@ play.c pong.c $(EMBED_FLAGS)

pong-rust.so: pong.rs play.rs build.rs Cargo.toml
	ln -sfn "$$(pkg-config --variable=pkgdatadir retick)/rust" retick-crate
	cargo build --release
	cp target/release/libpong.so $@

# Recorded once, and not again when the game changes: commit it.
traces/random.rtk: | pong.so
	mkdir -p traces
	retick record ./pong.so --random --frames 3600 -o $@

test: pong.so traces/random.rtk
	retick verify traces --game ./pong.so
	retick check traces/random.rtk --game ./pong.so

clean:
	rm -rf pong.so pong-cpp.so pong-rust.so play retick-crate target

.PHONY: test clean
