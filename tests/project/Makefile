CFLAGS = -O2 -g -MMD

test: check
	qemu-aarch64 ./check

check: check.o queue.o
	$(CC) -static $^ -o $@

-include *.d
.PHONY: test
