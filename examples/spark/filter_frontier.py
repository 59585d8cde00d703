"""Filters a frontier by robots.txt on Spark.

    spark-submit filter_frontier.py --agent NAME --responses RESPONSES.jsonl URLS OUTPUT

URLs and saved responses are partitioned by host, so each partition's `robotstxt filter` holds only
its own origins. Every executor needs Node and the command.
"""

import argparse
import json
import os
import shlex
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, urlsplit

from pyspark import SparkContext
from pyspark.rdd import portable_hash

RESPONSE, URL = 0, 1

# A partition arrives as its responses, an empty line, and its URLs. awk saves the former to a file,
# and starts the command when the first of the latter comes.
SPLIT_AND_FILTER = r"""
RESPONSES=$(mktemp) && export RESPONSES && trap 'rm -f "$RESPONSES"' EXIT
awk 'inUrls { print | ENVIRON["FILTER"]; piped = 1; next }
     $0 == "" { close(ENVIRON["RESPONSES"]); inUrls = 1; next }
     { print > ENVIRON["RESPONSES"] }
     END { if (piped && close(ENVIRON["FILTER"]) != 0) exit 1 }'
"""


def host_of(url: str) -> str:
    """A key that the spellings of an origin share. If two did not, the URL would count as unknown."""
    try:
        return unquote(urlsplit(url.strip("\ufeff \t")).hostname or "").encode("idna").decode().lower()
    except ValueError:
        return ""


def host_of_response(line: str) -> str:
    try:
        return host_of(json.loads(line.lstrip("\ufeff"))["url"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""  # The command reports the line.


def with_separator(partition: Iterable[tuple[tuple[str, tuple[int, int]], str]]) -> Iterator[str]:
    in_urls = False
    for (_, (kind, _)), line in partition:
        if kind == URL and not in_urls:
            in_urls = True
            yield ""
        if line:
            yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--agent", required=True)
    parser.add_argument("--responses", required=True, help="lines of {url, status, body}")
    parser.add_argument("--partitions", type=int, default=8)
    parser.add_argument("--command", default="robotstxt")
    parser.add_argument("urls")
    parser.add_argument("output")
    options = parser.parse_args()

    context = SparkContext(appName="robots.txt filter")
    # The second part of a key puts responses before URLs, and keeps a later response the later one.
    responses = context.textFile(options.responses).zipWithIndex()
    responses = responses.map(lambda pair: ((host_of_response(pair[0]), (RESPONSE, pair[1])), pair[0]))
    urls = context.textFile(options.urls).map(lambda url: ((host_of(url), (URL, 0)), url))
    partitions = responses.union(urls).repartitionAndSortWithinPartitions(
        options.partitions, lambda key: portable_hash(key[0]), keyfunc=lambda key: key[1]
    )
    command = f'{options.command} filter --agent {shlex.quote(options.agent)} --responses "$RESPONSES"'
    environment = {"PATH": os.environ["PATH"], "FILTER": command}
    shell = shlex.join(["sh", "-c", SPLIT_AND_FILTER])
    piped = partitions.mapPartitions(with_separator).pipe(shell, env=environment, checkCode=True)
    piped.saveAsTextFile(options.output)


if __name__ == "__main__":
    main()
