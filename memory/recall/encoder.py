"""Turns a text into a vector of its meaning, with MiniLM on the CPU."""

import hashlib
import os
from pathlib import Path

from memory.recall.download import REPOSITORY, WEIGHTS

DIMENSIONS = 384
MOST_TOKENS = 512


class Encoder:
    def __init__(self, folder: Path) -> None:
        # Only a server loads the model, so no other process pays for these imports.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer

        with (folder / WEIGHTS).open("rb") as weights:
            self.name = f"{REPOSITORY}@{hashlib.file_digest(weights, 'sha256').hexdigest()[:16]}"
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        options = SessionOptions()
        options.intra_op_num_threads = 1  # requests already run side by side
        options.enable_cpu_mem_arena = False  # it would keep what the longest text needed
        self._model = InferenceSession(folder / WEIGHTS, options, ["CPUExecutionProvider"])
        if len(self.encode("")) != DIMENSIONS * 4:
            raise ValueError(f"its vectors do not have {DIMENSIONS} dimensions")

    def encode(self, text: str) -> bytes:
        """The mean of its tokens' vectors, as a unit vector of little-endian float32.

        Never in batches: the model is quantised over a whole batch, so a text's vector would
        depend on its neighbours.
        """
        tokens = self._tokenizer.encode(text)
        inputs = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
        }
        mean = self._model.run(None, inputs)[0][0].mean(axis=0, dtype="f8")
        return bytes((mean / (mean**2).sum() ** 0.5).astype("<f4"))


current: Encoder | None = None  # set by `upkeep`, once the model is here
