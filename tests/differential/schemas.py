"""Just enough of OpenAPI to know which fields an object could have."""


class Schema:
    """One node of a schema, with references followed. Unknown places have an empty one."""

    def __init__(self, node, definitions):
        self.name = ""
        self._definitions = definitions
        self.node = node if isinstance(node, dict) else {}
        reference = self.node.get("$ref") or (self.node.get("allOf") or [{}])[0].get("$ref")
        if reference:
            self.name = reference.rpartition("/")[2]
            self.node = definitions[self.name]

    @property
    def fields(self):
        return list(self.node.get("properties", ()))

    def child(self, step):
        if isinstance(step, int):
            node = self.node.get("items")
        else:
            node = self.node.get("properties", {}).get(step, self.node.get("additionalProperties"))
        return Schema(node, self._definitions)

    def at(self, path):
        return self.child(path[0]).at(path[1:]) if path else self

    def pruned(self, value):
        """`value` without the fields that this schema lacks, for a server older than the object."""
        if isinstance(value, list):
            return [self.child(0).pruned(item) for item in value]
        if isinstance(value, dict) and (fields := self.fields):
            return {key: self.child(key).pruned(item) for key, item in value.items() if key in fields}
        return value
