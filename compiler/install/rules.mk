# Installing, and the source tarball. Included by the top Makefile.

PREFIX ?= /usr/local
TARBALL := $(BUILD)/ufuncc-$(VERSION).tar.gz

.PHONY: install uninstall dist

# Through the environment, a path needs no quoting. Some shells leave the tilde in PREFIX=~/x.
install uninstall: export ROOT = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)/),$(PREFIX))

install: $(PRODUCT)
	@sh compiler/install/install.sh add $(or $(CROSS),native) $(BUILD) $(PRODUCT:$(BUILD)/%=%)
	@printf 'Installed in %s: %s\n' "$$ROOT" \
	    '$(if $(CROSS),the runtime for $(CROSS),ufuncc $(VERSION) with$(if $(NVCC),,out) the cuda target)'

uninstall:
	@sh compiler/install/install.sh remove $(CROSS)

# The files that git tracks, as they are now. Equal files and commit give equal bytes.
dist:
	@test -e .git || { echo 'make dist needs a git checkout' >&2; exit 1; }
	@mkdir -p $(BUILD)
	git ls-files -z >$(TARBALL).list
	tar -cf $(TARBALL).part -I 'gzip -9n' --format=ustar --owner=0 --group=0 --numeric-owner \
	    --mode=go=u,go-w --mtime=@$$(git log -1 --format=%ct) \
	    --transform='s|^|ufuncc-$(VERSION)/|S' --null -T $(TARBALL).list
	rm $(TARBALL).list
	mv $(TARBALL).part $(TARBALL)
