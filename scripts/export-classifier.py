"""Export a pair classifier as an ONNX graph that holds no weights.

Each weight becomes a reference (offset and length) into the maker's model.safetensors, so the graph is
small enough to ship and is valid for that one file only: pin the same revision in src/models/embedded/catalog.ts.

    python scripts/export-classifier.py OWNER/REPO REVISION assets/NAME.onnx

Needs torch, transformers 4.57 and onnx. Prints PyTorch's logits for a few pairs, as JSON,
for the tests to compare with.
"""

import argparse
import io
import json
import struct
from pathlib import Path

import onnx
import torch
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper
from transformers import AutoModelForSequenceClassification, AutoTokenizer

WEIGHTS = "model.safetensors"
TYPES = {"F32": TensorProto.FLOAT, "F16": TensorProto.FLOAT16}
PAIRS = [
    ("The bridge opened in 1932 and carries eight lanes.", "The bridge opened in 1932."),
    ("When did the bridge open?", "Sales rose 12.5% to $3,000,000 (see p. 4) in the U.S."),
    ("Zoë’s café — “the ﬁrst” in São Paulo…  closed\non 3½ days. 東京", " The café\u00a0didn't close. "),
    ("The tide rises twice a day along this coast. " * 40, "The tide never rises."),
]


def read_layout(path: Path) -> dict[str, dict]:
    """Each tensor's type and its place in the file."""
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    header.pop("__metadata__", None)
    return {
        name: {"dtype": entry["dtype"], "offset": 8 + size + start, "length": end - start}
        for name, entry in header.items()
        for start, end in [entry["data_offsets"]]
    }


def trace(model: torch.nn.Module, example: dict[str, torch.Tensor]) -> onnx.ModelProto:
    names = ["input_ids", "attention_mask", "token_type_ids"]
    buffer = io.BytesIO()
    torch.onnx.export(
        model,
        tuple(example[name] for name in names),
        buffer,
        input_names=names,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {"logits": {0: "batch"}},
        opset_version=17,
        dynamo=False,
        # Folding would transpose and rename the weights, and they would no longer match the file.
        do_constant_folding=False,
    )
    return onnx.load_from_string(buffer.getvalue())


def widen(graph: onnx.GraphProto, name: str) -> None:
    """Cast an F16 weight to F32. An embedding table is cast after the look-up, which spares its F32 copy."""
    users = [node for node in graph.node if name in node.input]
    if len(users) == 1 and users[0].op_type == "Gather" and users[0].input[0] == name:
        lookup = users[0]
        wide, position = lookup.output[0], list(graph.node).index(lookup) + 1
        narrow = lookup.output[0] = f"{wide}.f16"
    else:
        narrow, wide, position = name, f"{name}.f32", 0
        for node in users:
            node.input[:] = [wide if value == name else value for value in node.input]
    graph.node.insert(position, helper.make_node("Cast", [narrow], [wide], to=TensorProto.FLOAT))


def point_at_weights(graph: onnx.GraphProto, layout: dict[str, dict]) -> None:
    for tensor in graph.initializer:
        place = layout.get(tensor.name)
        if place is None or place["dtype"] not in TYPES:
            if len(tensor.raw_data) > 65536:
                raise SystemExit(f"{tensor.name} is not an F32 or F16 tensor of {WEIGHTS}")
            continue
        tensor.ClearField("raw_data")
        tensor.data_type = TYPES[place["dtype"]]
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in (("location", WEIGHTS), ("offset", place["offset"]), ("length", place["length"])):
            tensor.external_data.add(key=key, value=str(value))
        if place["dtype"] == "F16":
            widen(graph, tensor.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo")
    parser.add_argument("revision")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()

    files = ["config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS]
    folder = [Path(hf_hub_download(args.repo, file, revision=args.revision)) for file in files][0].parent
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    ).eval()
    inputs = [tokenizer(*pair, return_tensors="pt", return_token_type_ids=True) for pair in PAIRS]

    with torch.no_grad():
        expected = [
            {"first": first, "second": second, "logits": model(**encoded).logits[0].tolist()}
            for (first, second), encoded in zip(PAIRS, inputs)
        ]
        exported = trace(model, inputs[0])
    point_at_weights(exported.graph, read_layout(folder / WEIGHTS))
    for node in exported.graph.node:
        node.ClearField("doc_string")
    args.out.write_bytes(exported.SerializeToString())
    print(json.dumps(expected, indent=2))


if __name__ == "__main__":
    main()
