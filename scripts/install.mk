# Installing and packaging. docs/installing.md explains the targets and variables.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*GG_VERSION "\(.*\)"/\1/p' src/base/version.h)

# Quoted, so that the folders may have blanks in their names.
BIN := "$(DESTDIR)$(PREFIX)/bin"
LIB := "$(DESTDIR)$(LIBDIR)"
INCLUDE := "$(DESTDIR)$(PREFIX)/include"
SHARE := "$(DESTDIR)$(PREFIX)/share"
COMPLETION := $(SHARE)/bash-completion/completions/gridgen
HAS_OUR_LINK := [ "$$(readlink $(BIN)/network)" = gridgen ]

INSTALLED := $(PROGRAM) $(SHARED_LIBRARY) $(STATIC_LIBRARY)

define PKG_CONFIG_TEXT
Name: gridgen
Description: The geometry of porous crystals
Version: $(VERSION)
Cflags: "-I$(PREFIX)/include"
Libs: "-L$(LIBDIR)" -lgridgen
Libs.private: -lsymspg $(OTHER_LIBS) -pthread
endef
install: export PKG_CONFIG_FILE = $(PKG_CONFIG_TEXT)

.PHONY: install uninstall dist deb

# The configs refer to ../data and the README to docs/, so those are installed beside them.
# ln, without -f, fails rather than replace Zeo++'s own program.
install: $(INSTALLED)
	install -D -m 755 $(PROGRAM) $(BIN)/gridgen
	install -D -m 644 -t $(INCLUDE) include/gridgen.h
	install -D -m 644 -t $(LIB) $(SHARED_LIBRARY) $(STATIC_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) $(LIB)/libgridgen.so
	install -d $(LIB)/pkgconfig
	printf '%s\n' "$$PKG_CONFIG_FILE" > $(LIB)/pkgconfig/gridgen.pc
	install -D -m 644 -t $(SHARE)/man/man1 man/*.1
	install -D -m 644 -t $(SHARE)/man/man5 man/*.5
	install -D -m 644 -t $(SHARE)/gridgen/configs configs/*.json
	install -m 755 -t $(SHARE)/gridgen/configs configs/*.sh
	install -D -m 644 -t $(SHARE)/gridgen/data data/*
	install -D -m 644 -t $(SHARE)/doc/gridgen LICENSE CITATION.cff $(wildcard *.md)
	install -D -m 644 -t $(SHARE)/doc/gridgen/docs $(wildcard docs/*.md docs/*.png)
	install -D -m 644 -t $(SHARE)/doc/gridgen/docs/examples $(wildcard docs/examples/*.*)
	install -D -m 644 -t $(SHARE)/doc/gridgen/docs/examples/raspa docs/examples/raspa/*
	install -D -m 644 scripts/completion.sh $(COMPLETION)
	$(if $(filter 1,$(NETWORK_LINK)),$(HAS_OUR_LINK) || ln -sT gridgen $(BIN)/network)

uninstall:
	if $(HAS_OUR_LINK); then rm $(BIN)/network; fi
	rm -f $(BIN)/gridgen $(COMPLETION) $(INCLUDE)/gridgen.h $(LIB)/pkgconfig/gridgen.pc
	rm -f $(addprefix $(LIB)/libgridgen.,a so so.1)
	rm -f $(foreach n,1 5,$(addprefix $(SHARE)/man/man$(n)/,$(notdir $(wildcard man/*.$(n)))))
	rm -rf $(SHARE)/gridgen $(SHARE)/doc/gridgen

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=gridgen-$(VERSION)/ -o $(BUILD)/gridgen-$(VERSION).tar.gz HEAD

deb: $(INSTALLED)
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory $(addprefix -o ,$(INSTALLED)) install PREFIX=/usr \
	    DESTDIR=$(BUILD)/deb/debian/gridgen
	scripts/pack-deb.sh $(BUILD)/deb $(VERSION)
