"""Reads the OpenAPI schema, so that a new field or filter is tried without being listed."""

import re
from functools import cache

from drf_spectacular.generators import SchemaGenerator

from agents.mcp.tools import TOOLS, managed, workflows


@cache
def document():
    return SchemaGenerator().get_schema(public=True)


def pattern_of(path):
    """The same for the table's path and the schema's, which name their parameters differently."""
    path = re.sub(r"memory/export\..+", "memory/export", path)
    return re.sub(r"{\w+}(/{\w+})?", "*", path)


@cache
def paths():
    return {pattern_of(path): methods for path, methods in document()["paths"].items()}


def operation(route):
    return paths()[pattern_of(route.path)][route.method.lower()]


def query_parameters(route):
    parameters = operation(route).get("parameters", [])
    return {each["name"]: resolved(each["schema"]) for each in parameters if each["in"] == "query"}


def body_shape(route):
    if route.tool:
        tool = (TOOLS | managed.TOOLS | workflows.TOOLS)[route.tool]
        return {"type": "object", "properties": tool.properties, "required": tool.required}
    body = None if route.zip else operation(route).get("requestBody")
    return body and resolved(body["content"]["application/json"]["schema"])


def resolved(shape):
    if "$ref" in shape:
        return document()["components"]["schemas"][shape["$ref"].rpartition("/")[2]]
    choices = shape.get("allOf") or shape.get("oneOf")
    return resolved(choices[0]) if choices else shape


def example(shape):
    """The least that a shape takes."""
    if shape["type"] == "object":
        properties = shape.get("properties", {})
        return {name: example(resolved(properties[name])) for name in shape.get("required", [])}
    if "enum" in shape:
        return shape["enum"][0]
    if shape["type"] in ("integer", "number"):
        return shape.get("minimum", 0)
    if shape["type"] == "array":
        return [example(resolved(shape["items"]))] * shape.get("minItems", 0)
    return {"string": "fine", "boolean": True}[shape["type"]]


def fields(shape, path=()):
    """Each field at any depth, as the keys that lead to it and its shape."""
    for key, each in _inner(shape).items():
        yield (*path, key), each
        yield from fields(each, (*path, key))


def _inner(shape):
    if "items" in shape:
        return {1: resolved(shape["items"])}
    if "additionalProperties" in shape:
        return {"name": resolved(shape["additionalProperties"])}
    return {key: resolved(each) for key, each in shape.get("properties", {}).items()}


def body_with(route, path, value):
    """A good body but for one value. In a list it is second, after an item that could be stored."""
    return _with(route.body, body_shape(route), path, value)


def _with(good, shape, path, value):
    if not path:
        return value
    key, inner = path[0], _inner(shape)[path[0]]
    if key == 1:
        first = good[0] if good else example(inner)
        return [first, _with(first, inner, path[1:], value)]
    good = good or example(shape)
    return good | {key: _with(good.get(key), inner, path[1:], value)}


def place_of(path):
    """As refusals write it: entries[1].kind."""
    return "".join("[1]" if key == 1 else f".{key}" for key in path).removeprefix(".")
