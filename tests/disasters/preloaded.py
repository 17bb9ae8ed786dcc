"""What a worker imports before it can work, for the process that workers are forked from."""

import importlib

for name in (
    "spanseed.engine.methods.tfp.adapting",
    "spanseed.engine.methods.tfp.fast",
    "spanseed.workflows.transfer.importing",
    "spanseed.workflows.training.worker",
    "torch._dynamo",
    "transformers.models.auto.modeling_auto",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
):
    importlib.import_module(name)
