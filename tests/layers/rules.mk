# No include of the compiler or of the runtime points against the layers in layers.txt.

CHECKS += check-layers

check-layers:
	sh tests/layers/self-test.sh
	sh tests/layers/check.sh tests/layers/layers.txt .
