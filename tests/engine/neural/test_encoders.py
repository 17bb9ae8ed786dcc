"""An encoder of each family works, or is refused at once and by name. All have random weights."""

import shutil

import pytest
import transformers

from spanseed.engine.errors import SpanseedError
from tests.engine.tagging import SENTENCE, adapt

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture
def of_family(tiny_encoder, tmp_path):
    def make(family, **options):
        folder = shutil.copytree(tiny_encoder, tmp_path / family)
        size = transformers.AutoConfig.from_pretrained(folder).vocab_size
        config = transformers.AutoConfig.for_model(family, vocab_size=size, **SIZES, **options)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return folder

    return make


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("roberta", {}),
        ("xlm-roberta", {}),
        ("distilbert", {}),
        ("mpnet", {}),
        ("deberta-v2", {"relative_attention": True}),
        ("electra", {"embedding_size": 32}),
    ],
)
def test_it_adapts_and_tags(of_family, family, options):
    tagger = adapt("tfp", encoder=str(of_family(family, **options)), settings={"steps": 1})
    assert len(tagger.predict([SENTENCE])) == 1


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("albert", {}),
        ("electra", {"embedding_size": 16}),
        ("longformer", {}),
        ("gpt2", {}),
        ("t5", {}),
    ],
)
def test_it_is_refused(of_family, family, options):
    with pytest.raises(SpanseedError, match=f"Cannot use the encoder .*{family}: .*{family}"):
        adapt("tfp", encoder=str(of_family(family, **options)))


@pytest.mark.parametrize("tokenizer", ["DebertaV2Tokenizer", "BertweetTokenizer"])
def test_one_without_its_tokenizers_files_is_refused(of_family, tokenizer):
    folder = of_family("deberta-v2")
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text(f'{{"tokenizer_class": "{tokenizer}"}}')
    with pytest.raises(SpanseedError, match="Cannot use the encoder"):
        adapt("tfp", encoder=str(folder))
