"""The parts that methods share: the encoder, batching, fitting and the training loop."""
