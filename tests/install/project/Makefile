# A user's project, for the tests.

UFUNCC ?= ufuncc
CFLAGS = -O1
include $(shell $(UFUNCC) --makefile)
CPPFLAGS += -Iout $(UFUNC_CFLAGS)

main: main.o out/libsample.a
	$(CC) $^ $(UFUNC_LIBS) -o $@
main.o: out/sample.uf.h

$(call ufunc_library,out/libsample.a,sample.c)
$(call ufunc_library,out/libsample.so,sample.c)
$(call ufunc_module,sample.so,sample.c)

clean:
	rm -f main main.o $(UFUNC_OUTPUTS)
