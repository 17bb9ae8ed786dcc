"""Running an encoder on a CPU in 8-bit integers, with ONNX Runtime and without torch."""
