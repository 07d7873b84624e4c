"""What Kibana's objects ask of a server, as far as iikae's objects go."""

import json
import re


def kql(text):
    """The little of KQL that the objects use, as a query, and the fields that it names."""
    clauses, fields = {"filter": [], "must_not": []}, set()
    for part in filter(None, text.split(" and ")):
        negated, field, value = re.fullmatch(r'(not )?([\w.]+): "?([\w ]+|\*)"?', part).groups()
        clause = {"exists": {"field": field}} if value == "*" else {"term": {field: value}}
        clauses["must_not" if negated else "filter"].append(clause)
        fields.add(field)
    return {"bool": clauses}, fields


def panel_rows(http, index, dashboard):
    """Each Lens panel's table, without its column of times, as the server's aggregations give it."""
    tables = {}
    for panel in json.loads(dashboard["attributes"]["panelsJSON"]):
        if panel["type"] == "lens":
            state = panel["embeddableConfig"]["attributes"]["state"]
            (layer,) = state["datasourceStates"]["formBased"]["layers"].values()
            columns = [layer["columns"][name] for name in layer["columnOrder"]]
            shown = {"range": {"@timestamp": {"gte": dashboard["attributes"]["timeFrom"]}}}
            query = {"bool": {"filter": [kql(state["query"]["query"])[0], shown]}}
            body = {"size": 0, "query": query, "aggs": _aggregations(columns)}
            answer = http.post(f"/{index}/_search", json=body).raise_for_status().json()
            tables[panel["panelIndex"]] = list(_rows(answer["aggregations"], columns))
    return tables


def _aggregations(columns):
    if not columns[0]["isBucketed"]:
        metrics = [each for each in columns if each["operationType"] != "count"]
        return {each["sourceField"]: {each["operationType"]: {"field": each["sourceField"]}} for each in metrics}
    first, *rest = columns
    size = {"size": first["params"]["size"]} if first["operationType"] == "terms" else {"calendar_interval": "year"}
    return {"split": {first["operationType"]: {"field": first["sourceField"], **size}, "aggs": _aggregations(rest)}}


def _rows(bucket, columns):
    if not columns[0]["isBucketed"]:
        yield tuple(
            bucket["doc_count"] if each["operationType"] == "count" else bucket[each["sourceField"]]["value"]
            for each in columns
        )
        return
    for inner in bucket["split"]["buckets"]:
        key = () if columns[0]["dataType"] == "date" else (inner["key"],)
        yield from (key + row for row in _rows(inner, columns[1:]))
