"""Needs the `train` extra, so it runs only by name: pytest tests/tagger/with_torch.py"""

import json

import pytest
import torch
from transformers import BertConfig, BertModel

from sentences.tagger import training_line
from sentences.tagger.pipeline import TOKENIZER, WEIGHTS


@pytest.fixture
def tiny_encoder(tmp_path):
    torch.manual_seed(0)
    folder = tmp_path / "encoder"
    config = BertConfig(hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2)
    BertModel(config).save_pretrained(folder)
    (folder / TOKENIZER).write_bytes((WEIGHTS / TOKENIZER).read_bytes())
    return folder


def test_one_command_trains_a_model_that_tags(
    siftwell, tmp_path, written, conll, piboso, unlabelled, tiny_encoder, trial
):
    exports = written("\n".join(json.dumps({"abstract": text}) for text in [trial, *unlabelled]), "a.jsonl")
    corrections = written(training_line("Ten men came.", [(0, 13, ["population"])]), "corrections.jsonl")
    options = {"sentences": piboso, "phrases": conll, "phrases-dev": conll, "unlabelled": exports}
    options |= {"corrections": corrections, "encoder": tiny_encoder, "teacher": tiny_encoder}
    model = tmp_path / "model"
    assert "without headings" in siftwell("train-tagger", model, *(f"--{key}={path}" for key, path in options.items()))
    first = json.loads(siftwell("tag", exports, "--json", "--model", model).splitlines()[0])
    assert [first["sentences"][place]["labels"] for place in (0, -1)] == [["background"], ["outcome"]]
