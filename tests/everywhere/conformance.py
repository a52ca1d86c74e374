"""Compares an answer with what the OpenAPI schema promises."""

from functools import cache

from jsonschema import Draft4Validator

from tests.everywhere.schema import document, operation


def mismatches(route, response):
    promised, status = operation(route)["responses"], response.status_code
    answer = promised.get(str(status))
    if answer is None:
        return [f"The schema has no status {status}."]
    if not response.content:
        return ["The body is missing."] if "content" in answer else []
    kind = response["Content-Type"].partition(";")[0]
    if kind not in answer.get("content", {}):
        return [f"The schema has no {kind}."]
    validator = Draft4Validator(strict(answer["content"][kind]["schema"]))
    body = response.json() if kind == "application/json" else response.text
    return [f"{error.json_path}: {error.message:.200}" for error in validator.iter_errors(body)]


def strict(shape):
    """As plain JSON Schema, in which a field that is not described is an error too."""
    if isinstance(shape, list):
        return [strict(each) for each in shape]
    if not isinstance(shape, dict):
        return shape
    if "$ref" in shape:
        return _component(shape["$ref"].rpartition("/")[2])
    plain = {key: strict(each) for key, each in shape.items() if key != "properties"}
    if "properties" in shape:
        plain["properties"] = {name: strict(each) for name, each in shape["properties"].items()}
        plain.setdefault("additionalProperties", False)
    return {"anyOf": [{"type": "null"}, plain]} if shape.get("nullable") else plain


@cache
def _component(name):
    return strict(document()["components"]["schemas"][name])
