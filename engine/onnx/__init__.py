"""Running an encoder on a CPU in 8-bit integers, with ONNX Runtime and without torch."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
