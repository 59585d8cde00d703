export const HELP = `robotstxt: check URLs against robots.txt files, and check the files themselves

Usage:
  robotstxt check  --agent NAME FILE TARGET...                 the verdict, rule and line for each
  robotstxt filter --agent NAME FILE < urls                    the allowed lines, in order
  robotstxt filter --agent NAME --responses FILE.jsonl < urls  many origins, from saved responses
  robotstxt filter --agent NAME --fetch < urls                 many origins, loading as needed
  robotstxt lint FILE...                                       what crawlers will misread
  robotstxt tree FILE                                          the syntax tree

A FILE or TARGET of "-" is standard input. Each line of FILE.jsonl is {"url", "status", "body"}.

Options:
  --agent NAME       the crawler's product token; repeat it to add fallbacks
  --dialect NAME     google (the default), rfc9309, robots2 or gopher
  --json             check, lint, tree: print JSON
  --invert           filter: print the disallowed lines instead
  --cache-mib N      filter, many origins: the memory budget (2048; with --fetch, 256)
  --concurrency N    filter --fetch: the most requests at once (16)
  --user-agent TEXT  filter --fetch: the User-Agent header (the first --agent)
  --fix              lint: rewrite each file where the intent is certain
  -h, --help         print this text

Exit status: 0; 1 when check finds a disallowed target or lint an error; 2 for wrong use or
unreadable input.

Examples:
  robotstxt check --agent ExampleBot robots.txt https://example.com/admin/ /about
  curl -s https://example.com/robots.txt | robotstxt check --agent ExampleBot - /search
  robotstxt filter --agent ExampleBot robots.txt < urls.txt > allowed.txt
  robotstxt filter --agent ExampleBot --responses responses.jsonl < frontier.txt
  robotstxt lint --fix public/robots.txt
`;
