"""Checks against GitHub's published descriptions of its API and its webhooks."""

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[3]
_PACKAGES = ROOT / ".cache" / "octokit" / "node_modules" / "@octokit"
GRAPHQL_SCHEMA = _PACKAGES / "graphql-schema" / "schema.json"


def _nullable(schema):
    """OpenAPI 3.0's `nullable`, as JSON Schema says it."""
    return {"if": {"type": "null"}, "else": schema} if schema.get("nullable") is True else schema


def require(path):
    if not path.exists():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("GitHub's schemas (install npm)")


@cache
def _load(file):
    path = _PACKAGES / file
    require(path)
    return json.loads(path.read_bytes(), object_hook=_nullable)


def _api():
    return _load("openapi/generated/api.github.com.json")


def examples(event):
    events = _load("webhooks-examples/api.github.com/index.json")
    return next(each["examples"] for each in events if each["name"] == event)


def _resolve(node):
    if "$ref" not in node:
        return node
    _, section, kind, name = node["$ref"].split("/")
    return _api()[section][kind][name]


def _faults(document, schema, value):
    validator = Draft202012Validator(schema | {"components": document["components"]})
    return [f"{error.json_path}: {error.message[-200:]}" for error in validator.iter_errors(value)]


def _body_faults(document, described, value):
    return _faults(document, described["content"]["application/json"]["schema"], value)


def _operation(call):
    """The stand-in's routes go by the description's own templates. A request that fits none has no template."""
    operation = _api()["paths"].get(call.template, {}).get(call.method.lower())
    assert operation, f"{call.method} {call.path} is not both served and described"
    return operation


def request_faults(call):
    """What is wrong with the query and the body that the stand-in received."""
    operation = _operation(call)
    parameters = map(_resolve, operation.get("parameters", ()))
    schemas = {each["name"]: each["schema"] for each in parameters if each["in"] == "query"}
    faults = [f"no query parameter {name}" for name in call.query if name not in schemas]
    for name in call.query.keys() & schemas.keys():
        text = call.query[name]
        faults += _faults(_api(), schemas[name], int(text) if text.isdecimal() else text)
    described = operation.get("requestBody")
    if described is None:
        return faults + ([] if call.body is None else ["it takes no body"])
    if call.body is not None or described.get("required"):
        faults += _body_faults(_api(), described, call.body)
    return faults


def reply_faults(call, status, data):
    described = _operation(call)["responses"].get(str(status))
    if described is None:
        return [f"no status {status}"]
    if "content" not in _resolve(described):
        return [] if data is None else ["it has no body"]
    return _body_faults(_api(), _resolve(described), data)


def _webhook(event, payload):
    document = _load("openapi-webhooks/generated/api.github.com.json")
    name = "-".join(filter(None, (event, payload.get("action")))).replace("_", "-")
    return document, document["webhooks"][name]["post"]


def payload_faults(event, payload):
    document, operation = _webhook(event, payload)
    return _body_faults(document, operation["requestBody"], payload)


def app_permissions():
    """The levels that each permission of an App can have."""
    properties = _api()["components"]["schemas"]["app-permissions"]["properties"]
    return {name: schema["enum"] for name, schema in properties.items()}


def permission_for(event):
    """The permission that an App needs in order to subscribe to an event."""
    webhooks = _load("openapi-webhooks/generated/api.github.com.json")["webhooks"].values()
    summary = next(hook["post"]["summary"] for hook in webhooks if hook["post"]["x-github"]["subcategory"] == event)
    return re.search(r'access for the "(.+?)" repository permission', summary)[1].lower()


def missing_headers(delivery):
    _, operation = _webhook(delivery.event, delivery.payload)
    needed = {each["name"].lower() for each in operation["parameters"] if each["required"]}
    return needed - set(map(str.lower, delivery.headers))
