#!/usr/bin/env bash
# npm run test:spark
# Runs the Spark job on local[2] and compares its output with a single process's.
# It takes pyspark from PATH, or else installs it from conda-forge with micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v spark-submit >/dev/null; then
  [ -d build/tools/spark ] || micromamba create -qy -p "$PWD/build/tools/spark" -c conda-forge pyspark openjdk=17
  export PATH="$PWD/build/tools/spark/bin:$PATH" JAVA_HOME="$PWD/build/tools/spark/lib/jvm"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# 500 origins, of which some are down, some have no file and some were never fetched.
awk 'BEGIN {
  for (site = 0; site < 480; site++) {
    status = site % 20 == 0 ? 503 : site % 20 == 1 ? 404 : 200
    printf "{\"url\":\"https://bücher-%d.example\",\"status\":%d,\"body\":\"User-agent: *\\nDisallow: /*%d$\"}\n", site, status, site % 10
  }
}' >"$work/responses.jsonl"
awk 'BEGIN {
  split("https://bücher-%d.example/%d|HTTPS://BÜCHER-%d.example:443/é/%d|https://user@bücher-%d.example/a/../%d", spellings, "|")
  srand(1)
  for (page = 0; page < 200000; page++) printf spellings[page % 3 + 1] "\n", int(rand() * 500), page
}' >"$work/urls.txt"

node dist/cli.js filter --agent ExampleBot --responses "$work/responses.jsonl" <"$work/urls.txt" | sort >"$work/single.txt"
SPARK_LOCAL_IP=127.0.0.1 spark-submit --master 'local[2]' --conf spark.ui.enabled=false --conf spark.log.level=ERROR \
  examples/spark/filter_frontier.py --agent ExampleBot --command "node '$PWD/dist/cli.js'" \
  --responses "$work/responses.jsonl" "$work/urls.txt" "$work/output"
cat "$work"/output/part-* | sort >"$work/spark.txt"

test -s "$work/single.txt"
cmp "$work/single.txt" "$work/spark.txt"
echo "Spark and a single process allow the same $(wc -l <"$work/spark.txt") of 200000 URLs."
