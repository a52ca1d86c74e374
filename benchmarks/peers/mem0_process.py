"""mem0's hybrid search, for `peers.mem0`, which runs this in mem0's own environment.

It answers a line of JSON with a line of JSON. Searches are timed in this process.
"""

import atexit
import json
import sys
import time
import warnings
from functools import cache
from pathlib import Path

import spacy
from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from mem0.embeddings import fastembed as mem0_fastembed
from spacy.lang.en import STOP_WORDS

MODEL = "Xenova/all-MiniLM-L6-v2"


def use_model_in(folder: str) -> None:
    TextEmbedding.add_custom_model(
        MODEL,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=MODEL),
        dim=384,
        model_file="onnx/model_quantized.onnx",
    )
    model = TextEmbedding(MODEL, specific_model_path=folder, threads=1)
    mem0_fastembed.TextEmbedding = lambda model_name: model


@cache
def store_named(name: str) -> Memory:
    folder = Path.home() / name
    folder.mkdir()
    qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": 384}
    unused_llm = {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}
    store = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
            "vector_store": {"provider": "qdrant", "config": qdrant},
            "llm": {"provider": "openai", "config": unused_llm},
            "history_db_path": str(folder / "history.db"),
        }
    )
    atexit.register(store.vector_store.client.close)
    # All that its BM25 encoder would download is a list of stop words.
    (folder / "english.txt").write_text("\n".join(STOP_WORDS))
    store.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", specific_model_path=str(folder)
    )
    return store


def main() -> None:
    warnings.filterwarnings("ignore", "Payload indexes have no effect")
    spacy.load("en_core_web_sm")  # without it, mem0 would go on with less
    use_model_in(sys.argv[1])
    for request in map(json.loads, sys.stdin):
        store, scope, answer = store_named(request["store"]), {"user_id": request["user"]}, {}
        for turn, text in request.get("turns", {}).items():
            store.add(text, metadata={"turn": turn}, infer=False, **scope)
        if "question" in request:
            started = time.perf_counter()
            found = store.search(request["question"], filters=scope, top_k=10)
            answer["milliseconds"] = (time.perf_counter() - started) * 1000
            answer["turns"] = [result["metadata"]["turn"] for result in found["results"]]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
